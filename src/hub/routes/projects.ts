import { randomUUID } from 'node:crypto';
import { call } from '@orpc/server';
import { LOCAL_HOST } from '../../contract/choices.ts';
import { DONE } from '../../contract/fields.ts';
import type { Project, Thread } from '../../contract/projects.ts';
import { oneLine } from '../../core/format.ts';
import { type CallContext, canSee } from '../auth/caller.ts';
import type { Hub } from '../hub.ts';
import { markLocal } from '../projects/local-work.ts';
import { watchProject } from '../projects/watch.ts';
import { os } from './implementer.ts';
import type { messageRoutes } from './messages.ts';

const TITLE_CHARACTERS = 80;

export function projectRoutes(hub: Hub, { messages }: ReturnType<typeof messageRoutes>) {
  const { projects, threads, projectEditor: editor } = hub;

  /** Until the sessions are listed, every thread would look deleted. */
  async function find(ref: string): Promise<Project> {
    await hub.hosts.untilListed();
    return projects.find(ref);
  }
  async function shown(project: Project) {
    await hub.hosts.untilListed();
    return { ...project, ...threads.tally(project) };
  }
  /** A thread with no session yet is seen along with the conversation. */
  const seenBy =
    ({ caller }: CallContext) =>
    ({ id }: Pick<Thread, 'id'>) =>
      !hub.sessions.get(id) || canSee(caller.role, hub.sessions.get(id));

  const { projects: on } = os;
  return {
    projects: {
      list: on.list.handler(async ({ context: { caller } }) => {
        await hub.hosts.untilListed();
        const isSeen = ({ sessionId }: Project) =>
          caller.role === 'owner' || canSee(caller.role, hub.sessions.get(sessionId));
        return Promise.all(projects.all().filter(isSeen).map(shown));
      }),
      create: on.create.handler(({ input }) => editor.create(input).then(shown)),
      get: on.get.handler(({ input }) => find(input.project).then(shown)),
      update: on.update.handler(({ input: { project, ...change } }) =>
        editor.update(project, change).then(shown),
      ),
      remove: on.remove.handler(({ input }) =>
        editor.remove(input.project, input.discard).then(() => DONE),
      ),
      pause: on.pause.handler(({ input }) =>
        shown(projects.change(input.project, { paused: true })),
      ),
      resume: on.resume.handler(({ input }) =>
        shown(projects.change(input.project, { paused: false })),
      ),
      watch: on.watch.handler(async ({ input, context, signal }) =>
        watchProject(hub, (await find(input.project)).id, seenBy(context), signal),
      ),
      threads: on.threads.handler(async ({ input, context }) =>
        threads.of(await find(input.project)).filter(seenBy(context)),
      ),
      startThread: on.startThread.handler(async ({ input }) => {
        const { commandId: id = randomUUID(), text: brief, trust } = input;
        const { title = oneLine(brief, TITLE_CHARACTERS) } = input;
        const locally = input.locally && (await editor.allow(input.project, input.locally, trust));
        return threads.start({ id, project: await find(input.project), title, brief, locally });
      }),
      resolve: on.resolve.handler(async ({ input, context }) => {
        const project = await find(input.project);
        const thread = threads.find(project, input.thread, seenBy(context));
        return threads.resolve(project, thread, input.resolved);
      }),
      sendLocally: on.sendLocally.handler(async ({ input, context, signal }) => {
        const { text, attachmentIds } = input;
        const messageId = await markLocal(hub, input);
        const id = projects.find(input.project).sessionId;
        return call(messages.send, { id, messageId, text, attachmentIds }, { context, signal });
      }),
      forgetFolder: on.forgetFolder.handler(async ({ input }) => {
        const { project, host = LOCAL_HOST, cwd } = input;
        return shown(editor.forget(project, { host, cwd }));
      }),
    },
  };
}
