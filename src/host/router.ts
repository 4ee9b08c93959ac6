import { unavailable } from '../node/errors.ts';
import type { Host } from './host.ts';
import { maskAnswers } from './mod-safety/mask-answers.ts';
import { agentRoutes } from './routes/agents.ts';
import { changeRoutes } from './routes/changes.ts';
import { conversationRoutes } from './routes/conversation.ts';
import { fileRoutes } from './routes/files.ts';
import { folderRoutes } from './routes/folders.ts';
import { goalRoutes } from './routes/goals.ts';
import { handoverRoutes } from './routes/handover.ts';
import { historyRoutes } from './routes/history.ts';
import { os } from './routes/implementer.ts';
import { insightRoutes } from './routes/insights.ts';
import { kinRoutes } from './routes/kin.ts';
import { machineRoutes } from './routes/machine.ts';
import { modUiRoutes } from './routes/mod-ui.ts';
import { modRoutes } from './routes/mods.ts';
import { previewRoutes } from './routes/previews.ts';
import { rewindRoutes } from './routes/rewinds.ts';
import { sandboxRoutes } from './routes/sandboxes.ts';
import { sessionRoutes } from './routes/sessions.ts';
import { sideChatRoutes } from './routes/side-chats.ts';
import { terminalRoutes } from './routes/terminals.ts';
import { worktreeRoutes } from './routes/worktrees.ts';
import { relayToSandboxes } from './sandbox/relay.ts';
import { guardWorktrees } from './worktrees/middleware.ts';

/** The host's side of the contract. Each procedure only finds the code that does the work. */
export function hostRouter(host: Host) {
  const unlessLeaving = os.use(({ next, path }) => {
    if (host.isLeaving && path[0] !== 'control') throw unavailable('The host is stopping.');
    return next();
  });
  const guarded = unlessLeaving
    .use(relayToSandboxes(host))
    .use(guardWorktrees(host))
    .use(maskAnswers(host));
  return guarded.router({
    ...sessionRoutes(host),
    ...agentRoutes(host),
    ...kinRoutes(host),
    ...conversationRoutes(host),
    ...folderRoutes(host),
    ...historyRoutes(host),
    ...machineRoutes(host),
    ...insightRoutes(host),
    ...modUiRoutes(host),
    ...modRoutes(host),
    ...goalRoutes(host),
    ...sideChatRoutes(host),
    ...rewindRoutes(host),
    ...worktreeRoutes(host),
    ...changeRoutes(host),
    ...fileRoutes(host),
    ...handoverRoutes(host),
    ...terminalRoutes(host),
    ...previewRoutes(host),
    ...sandboxRoutes(host),
  });
}
