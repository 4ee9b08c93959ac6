import { DONE } from '../../contract/fields.ts';
import type { Schedule } from '../../contract/schedules.ts';
import { listFailedTasks } from '../../core/inbox.ts';
import { newSecret, sha256 } from '../../node/identity.ts';
import type { Hub } from '../hub.ts';
import type { StoredTask } from '../schedules/tasks.ts';
import { upcoming } from '../schedules/timing.ts';
import { TRIGGER_PATH } from '../schedules/triggers.ts';
import { os } from './implementer.ts';

const PREVIEWED_RUNS = 5;

export function scheduleRoutes(hub: Hub) {
  const { scheduler } = hub;
  const { tasks, runs } = scheduler;
  const apiUrl = (id: string) => `${hub.publicUrl}${TRIGGER_PATH}${id}`;
  const webhookUrl = (id: string) => `${apiUrl(id)}/github`;

  const getFailure = ({ id, paused }: Pick<StoredTask, 'id' | 'paused'>) =>
    paused ? null : runs.getStartFailure(id);

  function shown({ tokenHash, webhook, plannedAt: _, ...task }: StoredTask): Schedule {
    return {
      ...task,
      lastRun: runs.of(task.id, 1)[0] ?? null,
      failure: getFailure(task),
      api: tokenHash === null ? null : { url: apiUrl(task.id) },
      github: webhook && {
        url: webhookUrl(task.id),
        events: webhook.events,
        anyAuthor: webhook.anyAuthor,
        last: webhook.last,
      },
    };
  }
  const list = () => tasks.all().map(shown);
  const listFailures = () =>
    listFailedTasks(tasks.all().map((task) => ({ ...task, failure: getFailure(task) })));

  const { schedules: on } = os;
  return {
    schedules: {
      list: on.list.handler(list),
      watch: on.watch.handler(({ signal }) => scheduler.changed.follow(list, signal)),
      watchFailing: on.watchFailing.handler(({ signal }) =>
        scheduler.changed.follow(() => listFailures().length, signal),
      ),
      watchFailures: on.watchFailures.handler(({ signal }) =>
        scheduler.changed.follow(listFailures, signal),
      ),
      preview: on.preview.handler(({ input }) => upcoming(input, PREVIEWED_RUNS)),
      get: on.get.handler(({ input }) => shown(tasks.find(input.schedule))),
      create: on.create.handler(({ input }) => scheduler.create(input).then(shown)),
      update: on.update.handler(({ input: { schedule, ...change } }) =>
        scheduler.update(schedule, change).then(shown),
      ),
      remove: on.remove.handler(({ input }) => scheduler.remove(input.schedule).then(() => DONE)),
      pause: on.pause.handler(({ input }) => scheduler.pause(input.schedule).then(shown)),
      resume: on.resume.handler(({ input }) => scheduler.resume(input.schedule).then(shown)),
      run: on.run.handler(({ input }) => scheduler.runNow(input.schedule, input.commandId)),
      runs: on.runs.handler(async ({ input }) => {
        const { id } = tasks.find(input.schedule);
        await hub.hosts.local.client();
        // One that the list lacks may be brand new. If its host lacks it too, it was deleted.
        const sessionOf = (sessionId: string) => hub.session(sessionId).catch(() => null);
        return Promise.all(
          runs.of(id).map(async (run) => ({
            ...run,
            session: run.sessionId === null ? null : await sessionOf(run.sessionId),
          })),
        );
      }),
      issueToken: on.issueToken.handler(({ input }) => {
        const token = newSecret();
        const { id } = tasks.change(input.schedule, { tokenHash: sha256(token) });
        return { url: apiUrl(id), token };
      }),
      revokeToken: on.revokeToken.handler(({ input }) => {
        tasks.change(input.schedule, { tokenHash: null });
        return DONE;
      }),
      setWebhook: on.setWebhook.handler(({ input }) => {
        const { id, webhook } = tasks.find(input.schedule);
        const events = input.events ?? webhook?.events ?? [];
        const anyAuthor = input.anyAuthor ?? webhook?.anyAuthor;
        const kept = input.newSecret ? null : webhook;
        const { secret, last } = kept ?? { secret: newSecret(), last: null };
        tasks.change(id, { webhook: { secret, events, anyAuthor, last } });
        return { url: webhookUrl(id), events, anyAuthor, secret: kept ? null : secret };
      }),
      removeWebhook: on.removeWebhook.handler(({ input }) => {
        tasks.change(input.schedule, { webhook: null });
        return DONE;
      }),
    },
  };
}
