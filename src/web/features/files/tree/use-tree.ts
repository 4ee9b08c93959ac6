import { useEffect, useMemo, useState } from 'react';
import { createStore, useStore } from 'zustand';
import { untilAnswered } from '../../../../client/retry.ts';
import { inNameOrder, messageOf } from '../../../../core/format.ts';
import { api } from '../../../hub.ts';
import { folderName } from '../../folders/paths.ts';
import { countOf } from '../../tools/text.ts';
import { isInside, parentPath } from '../paths.ts';
import { useDiskVersion } from '../use-disk-version.ts';
import { flatten, type Listing } from './rows.ts';

/** By session, so that a pane opens again as it was left. */
const lastExpanded = new Map<string, ReadonlySet<string>>();

async function fetchListing(id: string, path: string, last?: Listing): Promise<Listing> {
  const { version, entries } = await untilAnswered(() =>
    api.files.list({ id, path, known: last?.version }),
  );
  if (!entries) return last ?? { folders: [], files: [] };
  const { folders, files, more } = entries;
  const none = folders.length + files.length === 0 ? 'Empty folder' : undefined;
  const remark = more > 0 ? `${countOf(more)} more are not shown` : none;
  return { version, folders: inNameOrder(folders), files: inNameOrder(files), remark };
}

function listingStore(id: string) {
  const store = createStore<{ listings: Map<string, Listing> }>(() => ({ listings: new Map() }));
  /** By path: the state of the disk that it should show, and whether a request is out. */
  const wanted = new Map<string, string>();
  const underWay = new Set<string>();

  async function load(path: string, diskVersion: string): Promise<void> {
    if (wanted.get(path) === diskVersion) return;
    wanted.set(path, diskVersion);
    if (underWay.has(path)) return;
    underWay.add(path);
    for (let asked: string | undefined; asked !== wanted.get(path);) {
      asked = wanted.get(path);
      const last = store.getState().listings.get(path);
      const listing = await fetchListing(id, path, last).catch((error: unknown) => ({
        folders: [],
        files: [],
        remark: messageOf(error),
      }));
      if (listing === last) continue;
      store.setState(({ listings }) => ({ listings: new Map(listings).set(path, listing) }));
    }
    underWay.delete(path);
  }

  return { store, load };
}

/** The session's folders as rows. A folder is read when it is opened, and again as it changes. */
export function useTree(id: string, folders: string[], revealed: { path: string } | undefined) {
  const [{ store, load }] = useState(() => listingStore(id));
  const { listings } = useStore(store);
  const [expanded, setExpanded] = useState(() => lastExpanded.get(id) ?? new Set(folders));
  useEffect(() => void lastExpanded.set(id, expanded), [id, expanded]);

  const [seen, setSeen] = useState<typeof revealed>();
  if (revealed && seen !== revealed) {
    setSeen(revealed);
    const more = new Set(expanded);
    for (let path = revealed.path; folders.some((root) => root !== path && isInside(root, path));) {
      more.add(path).add(parentPath(path));
      path = parentPath(path);
    }
    setExpanded(more);
  }

  const { rows, shown } = useMemo(() => {
    const roots = folders.map((path): [string, string] => [path, folderName(path)]);
    return flatten({ roots, expanded, listings });
  }, [folders, expanded, listings]);

  const diskVersion = useDiskVersion(id, shown);
  useEffect(() => {
    for (const path of shown) void load(path, diskVersion);
  }, [shown, diskVersion, load]);

  function toggle(path: string): void {
    const next = new Set(expanded);
    if (!next.delete(path)) next.add(path);
    setExpanded(next);
  }

  return { rows, expanded, toggle, isLoading: !folders.some((path) => listings.has(path)) };
}
