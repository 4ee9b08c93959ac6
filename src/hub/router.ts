import type { ContractedRouter } from '@orpc/server';
import { DONE } from '../contract/fields.ts';
import type { apiContract } from '../contract/index.ts';
import { forbidden } from '../node/errors.ts';
import { settleRequest } from './agents/approvals.ts';
import { handleSessionTools } from './agents/session-tools.ts';
import type { CallContext } from './auth/caller.ts';
import type { Hub } from './hub.ts';
import { statusFor } from './machines/for-devices.ts';
import { Previews } from './previews/previews.ts';
import { briefRoutes } from './routes/briefs.ts';
import { conversationRoutes } from './routes/conversation.ts';
import { familyRoutes } from './routes/families.ts';
import { filingRoutes } from './routes/filing.ts';
import { folderRoutes } from './routes/folders.ts';
import { historyRoutes } from './routes/history.ts';
import { hostRoutes } from './routes/hosts.ts';
import { forwarded, os } from './routes/implementer.ts';
import { libraryRoutes } from './routes/library.ts';
import { memoryRoutes } from './routes/memory.ts';
import { messageRoutes } from './routes/messages.ts';
import { notificationRoutes } from './routes/notifications.ts';
import { projectRoutes } from './routes/projects.ts';
import { remoteRoutes } from './routes/remote.ts';
import { sandboxRoutes } from './routes/sandboxes.ts';
import { scheduleRoutes } from './routes/schedules.ts';
import { sessionRoutes } from './routes/sessions.ts';
import { telegramRoutes } from './routes/telegram.ts';

/** The API. The hub answers for itself and for the session list, and passes the rest to a host. */
export function hubRouter(hub: Hub): ContractedRouter<typeof apiContract, CallContext> {
  handleSessionTools(hub);
  const previews = new Previews(hub);
  const messages = messageRoutes(hub);

  return os.router({
    ...sessionRoutes(hub),
    ...conversationRoutes(hub),
    ...historyRoutes(hub),
    ...filingRoutes(hub),
    ...familyRoutes(hub),
    ...remoteRoutes(hub),
    ...hostRoutes(hub),
    ...scheduleRoutes(hub),
    ...projectRoutes(hub, messages),
    ...briefRoutes(hub),
    ...memoryRoutes(hub),
    ...libraryRoutes(hub),
    ...notificationRoutes(hub),
    ...telegramRoutes(hub),
    ...messages,
    requests: {
      ...forwarded(hub, 'requests'),
      settle: os.requests.settle.handler(({ input, context }) =>
        settleRequest(hub, input, context.caller.role === 'owner'),
      ),
    },
    ...folderRoutes(hub),
    machine: forwarded(hub, 'machine'),
    mods: forwarded(hub, 'mods'),
    goals: forwarded(hub, 'goals'),
    insights: forwarded(hub, 'insights'),
    modUi: forwarded(hub, 'modUi'),
    sideChats: forwarded(hub, 'sideChats'),
    rewinds: forwarded(hub, 'rewinds'),
    worktrees: forwarded(hub, 'worktrees'),
    changes: forwarded(hub, 'changes'),
    files: forwarded(hub, 'files'),
    terminals: forwarded(hub, 'terminals'),
    ...sandboxRoutes(hub),
    previews: {
      ...forwarded(hub, 'previews'),
      open: os.previews.open.handler(({ input }) => previews.open(input)),
    },
    hub: {
      status: os.hub.status.handler(({ context }) => statusFor(hub, context.caller.role)),
      watch: os.hub.watch.handler(({ context, signal }) =>
        hub.hosts.changed.follow(() => statusFor(hub, context.caller.role), signal),
      ),
      settings: os.hub.settings.handler(() => hub.store.settings),
      configure: os.hub.configure.handler(({ input }) => hub.changeSettings(input)),
      signInCode: os.hub.signInCode.handler(({ context }) => {
        // The install's token would outlive the device's revocation.
        if (context.caller.deviceId) throw forbidden('From a paired device, pair another instead.');
        return { code: hub.credentials.issueCode() };
      }),
      stop: os.hub.stop.handler(({ input }) =>
        hub.stop(input.keepWork ?? false, input.everywhere).then(() => DONE),
      ),
    },
  });
}
