import { randomUUID } from 'node:crypto';
import { badRequest } from '../../node/errors.ts';
import { noteHub } from '../agents/note-hub.ts';
import { submit } from '../goals/commands.ts';
import type { Host } from '../host.ts';
import { showInDesktopApp } from '../outside/desktop-process.ts';
import { handOver } from '../outside/to-terminal.ts';
import * as commands from '../sessions/commands.ts';
import { promptHistory } from '../sessions/message-queue.ts';
import { onSession, os, unchecked } from './implementer.ts';

const SNAPSHOT_TIMEOUT_MS = 500;

export function sessionRoutes(host: Host) {
  const { sessions, factory } = host;
  const { returningSession, returningDone } = onSession(host);
  return {
    sessions: {
      watch: unchecked.sessions.watch.handler(({ signal }) => host.list.watch(signal)),
      create: os.sessions.create.handler(async ({ input }) => {
        const session = await factory.create(input.commandId ?? randomUUID(), input);
        noteHub(session, input);
        return session.view();
      }),
      fork: os.sessions.fork.handler(async ({ input }) =>
        (await factory.fork(input.commandId ?? randomUUID(), sessions.get(input.id), input)).view(),
      ),
      prepare: os.sessions.prepare.handler(({ input }) =>
        input.sandbox ? factory.prepareForSandbox(input.cwd) : factory.prepare(input),
      ),
      warm: os.sessions.warm.handler(({ input }) => commands.warm(sessions.get(input.id))),
      get: os.sessions.get.handler(async ({ input }) => {
        const session = sessions.get(input.id);
        // A script that waited for the turn may change files next, which its snapshot must not hold.
        if (!session.isBusy)
          await host.snapshots.recorder.waitUntilRecorded(session.record.id, SNAPSHOT_TIMEOUT_MS);
        return session.view();
      }),
      update: os.sessions.update.handler(
        returningSession((session, input) => commands.update(session, input)),
      ),
      interrupt: os.sessions.interrupt.handler(
        returningSession((session, input) => commands.interrupt(session, input.keepBackground)),
      ),
      end: os.sessions.end.handler(returningSession(commands.end)),
      markSeen: os.sessions.markSeen.handler(
        returningDone((session, input) => commands.markSeen(session, input.unread)),
      ),
      handOver: os.sessions.handOver.handler(({ input }) => handOver(sessions.get(input.id))),
      showInApp: os.sessions.showInApp.handler(
        returningDone((session) => {
          if (!session.view().desktop) throw badRequest('This is not a session of the Claude app.');
          return showInDesktopApp(session.outside.desktop?.linkId);
        }),
      ),
      remove: os.sessions.remove.handler(returningDone((session) => host.trash.add(session))),
    },

    messages: {
      send: os.messages.send.handler(
        async ({ input: { id, messageId = randomUUID(), ...message } }) => {
          const session = sessions.get(id);
          await host.worktrees.recreate(session);
          await submit(session, { ...message, id: messageId });
          noteHub(session, message);
          return { messageId };
        },
      ),
      queue: os.messages.queue.handler(({ input }) => sessions.get(input.id).queueView()),
      edit: os.messages.edit.handler(
        returningDone((session, input) =>
          commands.editMessage(session, input.messageId, input.text),
        ),
      ),
      setEditing: os.messages.setEditing.handler(
        returningDone((session, input) =>
          commands.setEditing(session, input.messageId, input.isEditing),
        ),
      ),
      cancel: os.messages.cancel.handler(
        returningDone((session, input) => commands.cancelMessage(session, input.messageId)),
      ),
      sendNow: os.messages.sendNow.handler(
        returningDone((session, input) => commands.sendNow(session, input.messageId)),
      ),
      shell: os.messages.shell.handler(async ({ input }) => {
        const itemId = input.messageId ?? randomUUID();
        await commands.runShell(sessions.get(input.id), itemId, input.command);
        return { itemId };
      }),
      history: os.messages.history.handler(({ input }) => promptHistory(host.db, input.sessionId)),
      upload: os.messages.upload.handler(({ input: { attachmentId, name, mediaType, base64 } }) =>
        host.attachments.add(attachmentId ?? randomUUID(), name, mediaType, base64),
      ),
    },

    requests: {
      outcome: os.requests.outcome.handler(({ input }) => ({
        outcome: host.outcomes.get(input.requestId),
      })),
      settle: os.requests.settle.handler(
        returningDone((session, input) => commands.settle(session, input.requestId, input.answer)),
      ),
    },
  };
}
