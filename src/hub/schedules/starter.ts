import { setTimeout as sleep } from 'node:timers/promises';
import type { SessionState } from '../../contract/choices.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Run } from '../../contract/schedules.ts';
import { messageOf } from '../../core/format.ts';
import { draftFailedRun } from '../../core/notice-wording.ts';
import { isDiskFull } from '../../node/disk.ts';
import { isUnavailable, notFound } from '../../node/errors.ts';
import { errorCode } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import type { Wakeup } from '../../node/wakeup.ts';
import { deliver } from '../agents/deliver.ts';
import type { Hub } from '../hub.ts';
import { isTriggered, type Runs } from './runs.ts';
import type { StoredTask, Tasks } from './tasks.ts';
import { promptFor } from './untrusted.ts';

const RETRY_MS = 1000;
/** Timers stand still while the machine sleeps, so no wait is longer before a look at the clock. */
export const LOOK_EVERY_MS = 30_000;

const OVERLAPS: Partial<Record<SessionState, string>> = {
  working: 'The last run was still working.',
  'needs-you': 'The last run was waiting for you.',
  background: 'The last run still had work in the background.',
};

/**
 * Gives recorded runs their sessions, one at a time for each task. It works from the records
 * alone, so after a crash it goes on where it was.
 */
export class Starter {
  readonly #hub: Hub;
  readonly #tasks: Tasks;
  readonly #runs: Runs;
  readonly #changed: Wakeup;
  readonly #serving = new Set<string>();

  constructor(hub: Hub, tasks: Tasks, runs: Runs, changed: Wakeup) {
    this.#hub = hub;
    this.#tasks = tasks;
    this.#runs = runs;
    this.#changed = changed;
  }

  /** Returns once the task has no run left to start, or at once if that is being seen to. */
  async serve(taskId: string): Promise<void> {
    if (this.#serving.has(taskId)) return;
    this.#serving.add(taskId);
    for (;;) {
      const task = this.#tasks.get(taskId);
      // A shutdown ends the last run, which must not be taken for the next one's turn.
      if (!task || this.#hub.isStopping || this.#runs.open(taskId).length === 0) break;
      await this.#step(task).catch((error: unknown) => {
        const passes = isUnavailable(error) || isDiskFull(error);
        if (!passes) logFailure(`The scheduled task ${task.id}`)(error);
        return sleep(RETRY_MS);
      });
    }
    this.#serving.delete(taskId);
  }

  async #step(task: StoredTask): Promise<void> {
    const { hosts } = this.#hub;
    // The first runs are served while the hub starts, before it knows its other hosts.
    if (!hosts.find(task.host)) await hosts.local.client();
    const link = hosts.find(task.host);
    if (link && !link.isLocal && !link.isConnected)
      return this.#await(task, link.name, hosts.changed);
    const starting = this.#runs.open(task.id).find(({ status }) => status === 'starting');
    if (starting) return this.#start(task, starting);

    const project = this.#hub.projects.get(task.project);
    if (project?.paused) return this.#awaitProject(task);

    const overlap = await this.#overlap(task);
    if (this.#hub.isStopping) return undefined;
    const waiting = this.#runs.open(task.id);
    // A time or a click is for now or never. A trigger brings something new, so it can wait.
    const urgent = waiting.find((run) => !isTriggered(run));
    const next = urgent ?? waiting[0];
    if (!next) return undefined;
    if (overlap) return urgent ? this.#runs.skip(task.id, urgent.id, overlap) : this.#rest(task);
    const pauseMs = urgent ? 0 : this.#paceOf(task);
    return pauseMs > 0 ? this.#rest(task, pauseMs) : this.#runs.markStarting(next.id);
  }

  #awaitProject(task: StoredTask): Promise<void> | undefined {
    const click = this.#runs.open(task.id).find(({ cause }) => cause === 'manual');
    if (!click) return this.#await(task, 'its project', this.#hub.projects.changed);
    this.#runs.skip(task.id, click.id, 'Its project is paused.');
    return undefined;
  }

  /** One timed run waits for what is away or paused, so that it does not wake to a week of them. */
  async #await({ id }: StoredTask, what: string, changed: Wakeup): Promise<void> {
    const timed = this.#runs.open(id).filter((run) => !isTriggered(run));
    const reason = `An earlier run was still waiting for ${what}.`;
    for (const run of timed.slice(1)) this.#runs.skip(id, run.id, reason);
    const over = new AbortController();
    const { signal } = over;
    await Promise.race([this.#changed.next(signal), changed.next(signal)]);
    over.abort();
  }

  /** The hub's list can lag behind a run that has only just started, so the host is asked. */
  async #overlap({ lastSessionId: id, project, name }: StoredTask): Promise<string | undefined> {
    if (id === null) return undefined;
    try {
      const { client, input } = await this.#hub.route({ id });
      if (!project) return OVERLAPS[(await client.sessions.get(input)).state];
      const queue = await client.messages.queue(input);
      const isUnread = queue.some(({ from }) => from?.kind === 'schedule' && from.title === name);
      return isUnread ? 'The project had not read the last post yet.' : undefined;
    } catch (error) {
      if (errorCode(error) === 'NOT_FOUND') return undefined;
      throw error;
    }
  }

  /** How long until a trigger may start the task again. */
  #paceOf({ id }: StoredTask): number {
    const now = Date.now();
    const from = now - LIMITS.triggerMinutes * 60_000;
    const oldest = this.#runs.triggeredStarts(id, from, now).at(-LIMITS.triggeredRuns);
    return oldest === undefined ? 0 : oldest - from;
  }

  /** Until the tasks or their runs change, or the last run's session does. */
  async #rest({ lastSessionId }: StoredTask, atMostMs = Infinity): Promise<void> {
    const { sessions } = this.#hub;
    const state = () => sessions.get(lastSessionId ?? '')?.state;
    const over = new AbortController();
    const before = state();
    // If the list and the host disagree about an overlap, one of them is about to change its word.
    const isUnsettled = atMostMs === Infinity && !(before && OVERLAPS[before]);
    const waitMs = isUnsettled ? RETRY_MS : Math.min(atMostMs, LOOK_EVERY_MS);
    const timer = setTimeout(() => over.abort(), waitMs);
    void this.#changed.next(over.signal).then(() => over.abort());
    await sessions.changed.until(() => state() !== before, over.signal);
    clearTimeout(timer);
    over.abort();
  }

  /** Returns the id of the session that has the run. */
  async #launch(task: StoredTask, run: Run): Promise<string> {
    const text = promptFor(task.prompt, run, this.#runs.textOf(run.id));
    if (task.project) {
      const to = this.#hub.projects.get(task.project)?.sessionId;
      if (!to) throw notFound('Its project was deleted.');
      const from = { kind: 'schedule', sessionId: null, title: task.name, hops: 0 } as const;
      await deliver(this.#hub, { to, messageId: run.id, text, from });
      return to;
    }
    const session = await this.#hub.createSession({
      commandId: run.id,
      title: task.name,
      text,
      automated: true,
      host: task.host,
      cwd: task.cwd,
      worktree: task.worktree,
      model: task.model ?? undefined,
      effort: task.effort ?? undefined,
      mode: task.mode ?? undefined,
      goal: task.goal ?? undefined,
    });
    return session.id;
  }

  async #start(task: StoredTask, run: Run): Promise<void> {
    let sessionId: string;
    try {
      sessionId = await this.#launch(task, run);
    } catch (error) {
      // A click is for now or never. Any other run waits for room, as for its host.
      if (isUnavailable(error) || (isDiskFull(error) && run.cause !== 'manual')) throw error;
      if (this.#hub.isStopping) return;
      // Nobody is watching, and there is no session to say so. Once is enough until it works again.
      const isNews = run.cause !== 'manual' && this.#runs.getStartFailure(task.id) === null;
      this.#runs.fail(run.id, messageOf(error));
      if (isNews)
        this.#hub.notices.add(draftFailedRun(task.name, messageOf(error), Date.now()), task.id);
      return;
    }
    this.#hub.notices.close(task.id);
    if (!this.#tasks.get(task.id)) return;
    this.#tasks.change(task.id, { lastSessionId: sessionId }, () =>
      this.#runs.markStarted(run.id, sessionId),
    );
  }
}
