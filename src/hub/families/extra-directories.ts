import { messageOf } from '../../core/format.ts';
import { conflict } from '../../node/errors.ts';
import type { Hub } from '../hub.ts';
import { unlessDeleted } from './sites.ts';

/**
 * Takes from a session's descendants the extra directories that `extraDirs` takes from it. Call it
 * before the parent's own update, so that a repeat after a refusal finds the same ones.
 */
export async function narrowExtraDirectories(hub: Hub, parentRef: string, extraDirs: string[]) {
  const { client, input } = await hub.route({ id: parentRef });
  const parent = await client.sessions.get(input);
  const removed = parent.extraDirs.filter((directory) => !extraDirs.includes(directory));
  if (removed.length === 0) return;
  for (const { id, host } of hub.families.ledger.under(parent.id)) {
    // A project's thread can be on another machine, where the same path is another directory.
    const child = host && (await client.sessions.get({ id }).catch(unlessDeleted));
    if (!child) continue;
    const retained = child.extraDirs.filter((directory) => !removed.includes(directory));
    if (retained.length === child.extraDirs.length) continue;
    await client.sessions.update({ id, extraDirs: retained }).catch((error: unknown) => {
      throw conflict(`The child session "${child.title}" has that folder too. ${messageOf(error)}`);
    });
  }
}
