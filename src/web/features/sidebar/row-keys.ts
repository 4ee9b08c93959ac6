import type { KeyboardEvent } from 'react';
import { attempt } from '../../ui/action.ts';
import { matchesKeys } from '../../ui/keys.ts';
import { renameSession } from '../sessions/actions.ts';
import { deleteSessions } from '../sessions/filing.ts';
import { useSections } from '../sessions/sections.ts';
import { sessionsOf } from '../sessions/store.ts';
import { isOffered, isOwner } from '../sign-in/role.ts';
import type { Row } from './layout.ts';
import { sectionActions, sessionsAt } from './menus.ts';
import {
  clearSelection,
  selectRows,
  selectUpTo,
  toggleSelected,
  useSelection,
} from './selection.ts';
import { canCollapse, setCollapsed, setFamilyOpen } from './view.ts';

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Number.POSITIVE_INFINITY,
  Home: Number.NEGATIVE_INFINITY,
};

interface Binding {
  keys?: string;
  forRemote?: boolean;
  run: () => unknown;
}

// No letters: a read-only session has no message box to take the focus from the list, and
// someone who starts typing there must not archive anything.
function bindingsOf({ session, group, more }: Row): Binding[] {
  if (more) return [];
  if (session) {
    const remove = () => deleteSessions(sessionsAt(session.id));
    return [
      { keys: ' ', run: () => toggleSelected(session.id) },
      { keys: 'F2', run: () => renameSession(sessionsOf([session.id])[0] ?? session) },
      { keys: 'Delete', run: remove },
      { keys: 'Mod+Backspace', run: remove },
    ];
  }
  if (!canCollapse(group)) return [];
  return [
    { keys: 'ArrowLeft', forRemote: true, run: () => setCollapsed(group, true) },
    { keys: 'ArrowRight', forRemote: true, run: () => setCollapsed(group, false) },
    ...(group.section ? sectionActions(group.section, useSections.getState()) : []),
  ];
}

/** As in any tree: left closes a family, or else goes up to the parent. */
function treeBindings(rows: Row[], index: number, moveTo: (index: number) => void): Binding[] {
  const { session, fold, depth = 0 } = rows[index] ?? {};
  const id = session?.id ?? '';
  const goUp = () =>
    moveTo(rows.findLastIndex((row, at) => at < index && (row.depth ?? 0) < depth));
  return [
    ...(fold?.isOpen ? [{ keys: 'ArrowLeft', run: () => setFamilyOpen(id, false) }] : []),
    ...(depth > 0 ? [{ keys: 'ArrowLeft', run: goUp }] : []),
    ...(fold ? [{ keys: 'ArrowRight', run: () => setFamilyOpen(id, true) }] : []),
  ].map((binding) => ({ ...binding, forRemote: true }));
}

/** The list is one stop for Tab, however long it is; these keys work within it. */
export function onRowKey(
  event: KeyboardEvent,
  rows: Row[],
  index: number,
  moveTo: (index: number) => void,
): void {
  const row = rows[index];
  if (!row) return;
  const step = event.altKey ? undefined : STEPS[event.key];
  if (step) {
    event.preventDefault();
    const next = Math.min(Math.max(index + step, 0), rows.length - 1);
    if (event.shiftKey && isOwner()) selectUpTo(rows, next, row.key);
    return moveTo(next);
  }
  const isOnRow = (event.target as Element).matches('[data-row]');
  const binding = [
    { keys: 'Mod+A', run: () => selectRows(rows) },
    ...(useSelection.getState().ids.size > 0 ? [{ keys: 'Escape', run: clearSelection }] : []),
    ...treeBindings(rows, index, moveTo),
    ...(isOnRow ? bindingsOf(row) : []),
  ].find(({ keys }) => keys && matchesKeys(event.nativeEvent, keys));
  if (!binding || !isOffered(binding)) return;
  event.preventDefault();
  if (!event.repeat) attempt(binding.run);
}
