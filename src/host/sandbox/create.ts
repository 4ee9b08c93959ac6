import { randomUUID } from 'node:crypto';
import { messageOf } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { assertModeAllowed, defaultChoices } from '../claude/settings.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { recordFailure } from '../sessions/aftermath.ts';
import { NO_EXTRA_FOLDERS } from '../sessions/commands.ts';
import type { NewSession } from '../sessions/factory.ts';
import { applyWishes, insertRecord, newRecord } from '../sessions/record.ts';
import type { SessionRegistry } from '../sessions/registry.ts';
import type { Services } from '../sessions/services.ts';
import type { CloudSession } from './sandboxes.ts';

/** Returns at once. The sandbox starts meanwhile, and a first message waits for it. */
export async function createInSandbox(
  services: Services,
  registry: SessionRegistry,
  commandId: string,
  wanted: NewSession,
): Promise<CloudSession> {
  if (wanted.worktree) throw badRequest('A cloud session works on a copy, and needs no worktree.');
  if (wanted.extraDirs?.[0]) throw badRequest(NO_EXTRA_FOLDERS);
  const [id, home] = [wanted.sessionId ?? randomUUID(), resolveFolder(wanted.cwd)];
  const [{ cwd, sandbox }, defaults] = await Promise.all([
    services.sandboxes.plan(id, home, wanted.sandbox ?? {}, wanted.trust),
    defaultChoices(home),
    assertModeAllowed(home, wanted.mode, true),
  ]);
  const { model = defaults.model, effort = defaults.effort, mode = defaults.mode } = wanted;
  const record = { ...newRecord(id, cwd, [], { model, effort, mode }), sandbox };
  applyWishes(record, wanted);
  insertRecord(services.db, record, commandId);
  const session = registry.add(record) as CloudSession;
  session.place
    .start()
    .catch((error: unknown) => {
      // A message that waits for it tells of the failure itself.
      const isUntold = session.slot.isVacant && !record.held && sandbox.problem !== null;
      if (isUntold) recordFailure(session, messageOf(error));
    })
    .catch(logFailure('Starting a sandbox'));
  return session;
}
