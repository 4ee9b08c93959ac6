import type { Reach } from '../../contract/sandboxes.ts';
import { errorCode } from '../../node/files.ts';
import type { Hub } from '../hub.ts';

export const unlessDeleted = (error: unknown) =>
  errorCode(error) === 'NOT_FOUND' ? undefined : Promise.reject(error);

/** What a sandbox can no longer reach, none under it can. They are all on its machine. */
export async function narrowSites(hub: Hub, parentId: string, reach: Reach): Promise<void> {
  const { client } = await hub.route({ id: parentId });
  for (const { id, host } of hub.families.ledger.under(parentId)) {
    // The list may not have a new one yet, so only the host knows which were deleted.
    const own = host && (await client.sandboxes.get({ id }).catch(unlessDeleted));
    if (!own) continue;
    const sites = own.sites.filter((site) => reach.sites.includes(site));
    const presets = own.presets.filter((preset) => reach.presets.includes(preset));
    if (sites.length === own.sites.length && presets.length === own.presets.length) continue;
    await client.sandboxes.update({ id, sites, presets });
  }
}
