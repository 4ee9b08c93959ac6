// The host's lists, cut down to what is offered.

import { dirname } from 'node:path';
import type { AgentCall } from '../../contract/agents.ts';
import type { FolderListing } from '../../contract/folders.ts';
import type { Trashed } from '../../contract/history.ts';
import type { SessionsUpdate } from '../../contract/sessions.ts';
import { folderLabel } from '../../core/folder-label.ts';
import { forbidden } from '../../node/errors.ts';
import { onlyThose } from '../../node/session-list.ts';
import { browse as browseDisk, isFolder } from '../folders/browse.ts';
import { resolveFolder } from '../folders/resolve.ts';
import type { SessionRecord } from '../sessions/record.ts';
import type { Offer } from './offer.ts';

/** Stands for the list of connected folders, as all that lies above them is hidden. */
const TOP = '~';

export const offeredUpdates = (offer: Offer, updates: AsyncIterable<SessionsUpdate>) =>
  onlyThose(updates, (sessions) => {
    const offered = new Set(offer.among(sessions.map(({ id }) => id)));
    return sessions.filter(({ id }) => offered.has(id));
  });

export function recentFolders(offer: Offer) {
  const used = offer
    .among()
    .flatMap((id) => offer.host.list.get(id) ?? [])
    .filter(({ sandbox }) => !sandbox)
    .sort((a, b) => b.lastActivityAt - a.lastActivityAt)
    .map(({ cwd }) => cwd);
  const recent = [...new Set(used)].slice(0, 12);
  const folders = [...new Set([...recent, ...offer.folders])].filter(isFolder);
  if (folders.length === 0) {
    throw forbidden('No folder is connected. Run `ropewalk connect add FOLDER` on that computer.');
  }
  return folders.map((path) => ({ path, label: folderLabel(path) }));
}

export async function browse(offer: Offer, path = TOP): Promise<FolderListing> {
  if (path === TOP) {
    const folders = offer.folders.map((each) => ({ name: each, path: each }));
    return { path, parent: null, folders };
  }
  offer.assertCovers(path);
  const listing = await browseDisk(resolveFolder(path));
  return {
    path: listing.path,
    parent: offer.covers(dirname(listing.path)) ? listing.parent : TOP,
    folders: listing.folders.filter((folder) => offer.covers(folder.path)),
  };
}

export function offeredTrash(offer: Offer): Trashed[] {
  const { db, trash } = offer.host;
  const rows = db.all<{ id: string; record: string }>('SELECT id, record FROM trash');
  const offered = rows.filter(({ record }) => offer.holds(JSON.parse(record) as SessionRecord));
  const ids = new Set(offered.map(({ id }) => id));
  return trash.list().filter(({ id }) => ids.has(id));
}

/** A session that has been deleted since may still owe that hub its report. */
export async function* offeredCalls(offer: Offer, calls: AsyncIterable<AgentCall>) {
  for await (const call of calls) {
    const place = offer.placeOf(call.sessionId);
    if (place ? offer.holds(place) : call.isPosted) yield call;
  }
}
