import type { Mod } from '../contract/mods.ts';
import type { PendingRequest } from '../contract/requests.ts';

export const NOT_SANDBOXED =
  'Mods are not sandboxed. A mod runs with your permissions: it can read and change your files, ' +
  'run commands, reach the network, see your conversations and answer permission requests.';

export const EDITS_WILL_BE_LOST =
  'The installed copy was edited in Ropewalk. Updating replaces it, and those edits are lost.';

/** The host's own request. An ask rule can bring one for the tool first, which has no source. */
export const INSTALL_MOD = 'InstallMod';

/** A mod reaches every session of its machine, so not everyone who may approve a tool may do this. */
export const installsMod = (request: Pick<PendingRequest, 'tool'> | undefined) =>
  request?.tool === INSTALL_MOD;

export const OWNER_INSTALLS =
  'Only the owner can install a mod, in the page or with `ropewalk approve`.';

export function whereOn({ everywhere, exceptions }: Mod): string {
  const projects = exceptions.join(', ');
  if (everywhere) return projects ? `on, except in ${projects}` : 'on everywhere';
  return projects ? `on in ${projects}` : 'off';
}
