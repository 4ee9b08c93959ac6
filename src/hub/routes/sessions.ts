import { call } from '@orpc/server';
import { DONE } from '../../contract/fields.ts';
import { isUnavailable } from '../../node/errors.ts';
import { onlyThose } from '../../node/session-list.ts';
import { startCoordinator } from '../agents/coordinator.ts';
import { senderOfOpening } from '../agents/from-inside.ts';
import { canSee } from '../auth/caller.ts';
import { narrowExtraDirectories } from '../families/extra-directories.ts';
import type { Hub } from '../hub.ts';
import { fileSessions } from '../sessions/file-sessions.ts';
import { listSessions, RECENT_SESSIONS, waitForSession } from '../sessions/queries.ts';
import { forwarded, os, unchecked } from './implementer.ts';

/** Each update redraws a client's sidebar, and a turn's first moments bring a dozen. */
const LIST_PAUSE_MS = 80;
const MAX_TIMER_MS = 2 ** 31 - 1;

export function sessionRoutes(hub: Hub) {
  async function askHostUntilAnswered(id: string) {
    for (;;) {
      const standIn = await hub.standIn(id);
      if (standIn) return standIn;
      const { link, input } = await hub.locate({ id });
      const client = link.isLocal ? await link.client() : await link.client().catch(() => null);
      if (!client) return hub.session(id);
      try {
        return link.own(await client.sessions.get(input));
      } catch (error) {
        if (!isUnavailable(error)) throw error;
      }
    }
  }

  const sessions = forwarded(hub, 'sessions');
  return {
    sessions: {
      ...sessions,
      remove: os.sessions.remove.handler(async ({ input, context, signal }) => {
        const listed = await hub.listed(input.id);
        if (listed) hub.projectEditor.assertNotConversation(listed.id);
        if (listed) await hub.families.stop(listed.id);
        if (!listed?.waiting?.isAll) await call(sessions.remove, input, { context, signal });
        if (listed?.waiting) await hub.outbox.discard(listed.id);
        if (listed) await hub.families.orphan(listed.id);
        return DONE;
      }),
      update: os.sessions.update.handler(async ({ input, context, signal }) => {
        if (input.title !== undefined) {
          const id = (await hub.listed(input.id))?.id ?? input.id;
          const isOwner = context.caller.role === 'owner' && !context.fromSession;
          await hub.projectEditor.renameWithConversation(id, input.title, isOwner);
        }
        if (input.extraDirs) await narrowExtraDirectories(hub, input.id, input.extraDirs);
        const session = await call(sessions.update, input, { context, signal });
        if (input.mode) await hub.families.passOnMode(session.id);
        return session;
      }),
      create: os.sessions.create.handler(async ({ input, context: { fromSession } }) => {
        const from = fromSession ? await senderOfOpening(hub, fromSession) : undefined;
        return hub.createSession({ ...input, from });
      }),
      coordinate: os.sessions.coordinate.handler(({ input }) => startCoordinator(hub, input)),
      get: os.sessions.get.handler(({ input }) => askHostUntilAnswered(input.id)),
      fork: os.sessions.fork.handler(async ({ input: asked }) => {
        const { link, client, input } = await hub.route(asked);
        if (input.at || input.before || input.worktree) link.assertCurrent();
        const fork = link.own(await client.sessions.fork(input));
        return hub.sessions.adopt(fork, hub.sessions.get(input.id)?.remoteControl ?? false);
      }),
      watch: unchecked.sessions.watch.handler(async ({ context, signal }) => {
        await hub.hosts.local.client();
        const { role } = context.caller;
        const updates = hub.sessions.watch(signal, LIST_PAUSE_MS);
        if (role === 'owner') return updates;
        return onlyThose(updates, (all) => all.filter((session) => canSee(role, session)));
      }),
      list: unchecked.sessions.list.handler(async ({ input, context }) => {
        await hub.hosts.untilListed(input.all ? Infinity : RECENT_SESSIONS);
        return listSessions(hub.sessions, context.caller.role, input.all ?? false);
      }),
      file: os.sessions.file.handler(({ input: { ids, ...change } }) =>
        fileSessions(hub, ids, change),
      ),
      wait: os.sessions.wait.handler(async ({ input: { id, timeoutSeconds }, signal }) => {
        const stop = new AbortController();
        const timeoutMs = Math.min((timeoutSeconds ?? Infinity) * 1000, MAX_TIMER_MS);
        const timer = setTimeout(() => stop.abort(), timeoutMs);
        signal?.addEventListener('abort', () => stop.abort());
        try {
          return await waitForSession(hub.sessions, () => askHostUntilAnswered(id), stop.signal);
        } finally {
          clearTimeout(timer);
          stop.abort();
        }
      }),
    },
  };
}
