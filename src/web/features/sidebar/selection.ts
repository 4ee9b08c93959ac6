import { create } from 'zustand';
import { useSessions } from '../sessions/store.ts';
import type { Row } from './layout.ts';
import { useView } from './view.ts';

interface Selection {
  ids: ReadonlySet<string>;
  /** Where a range begins, and what was selected apart from that range. */
  anchor?: { key: string; kept: ReadonlySet<string> };
}

const NONE: Selection = { ids: new Set() };

export const useSelection = create<Selection>(() => NONE);

export const clearSelection = () => useSelection.setState(NONE, true);

export function toggleSelected(id: string): void {
  const ids = new Set(useSelection.getState().ids);
  if (!ids.delete(id)) ids.add(id);
  useSelection.setState({ ids, anchor: ids.size > 0 ? { key: id, kept: ids } : undefined });
}

export function selectRows(rows: Row[]): void {
  useSelection.setState({ ids: new Set(rows.flatMap(({ session }) => session?.id ?? [])) }, true);
}

/** Selects from the anchor to a row. With no anchor, the range begins at `start`. */
export function selectUpTo(rows: Row[], index: number, start: string): void {
  const { ids, anchor = { key: start, kept: ids } } = useSelection.getState();
  // The anchor can be a session's id. Of that session's two rows, prefer the one in this group.
  const isAnchor = ({ key, session }: Row) => key === anchor.key || session?.id === anchor.key;
  const inGroup = rows.findIndex(
    (row) => isAnchor(row) && row.group.key === rows[index]?.group.key,
  );
  const found = inGroup >= 0 ? inGroup : rows.findIndex(isAnchor);
  const from = found < 0 ? index : found;
  const range = rows.slice(Math.min(from, index), Math.max(from, index) + 1);
  const added = range.flatMap(({ session }) => session?.id ?? []);
  useSelection.setState({ ids: new Set([...anchor.kept, ...added]), anchor });
}

// An action must not reach sessions that have left the list.
useView.subscribe((view, before) => view.show === before.show || clearSelection());
useSessions.subscribe(({ byId, placed }, before) => {
  const { ids } = useSelection.getState();
  if (ids.size === 0 || placed === before.placed) return;
  const kept = [...ids].filter((id) => byId.get(id)?.archived === before.byId.get(id)?.archived);
  if (kept.length < ids.size) useSelection.setState({ ids: new Set(kept) }, true);
});
