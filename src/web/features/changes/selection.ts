import type { KeyboardEvent } from 'react';
import { edit, editedComment, putComment } from './comments.ts';
import type { Diffs, Selection } from './diffs.ts';
import { locate, MOST_QUOTED_LINES, quoteOf } from './review.ts';

/** The first and the last index, cut to the most lines that a comment can quote. */
export function boundsOf({ anchor, head }: Selection): [number, number] {
  const reach = MOST_QUOTED_LINES - 1;
  const end = Math.max(anchor - reach, Math.min(head, anchor + reach));
  return [Math.min(anchor, end), Math.max(anchor, end)];
}

function comment(
  { store, sessionId, scope }: Diffs,
  selection: Selection,
  id?: string,
  text = '',
): void {
  const { path } = selection;
  const [first, last] = boundsOf(selection);
  const lines = store.getState().byPath.get(path)?.lines ?? [];
  const quote = quoteOf(lines.slice(first, last + 1));
  const editing = { id: id ?? crypto.randomUUID(), isInDiff: true };
  edit(editing);
  putComment({ id: editing.id, sessionId, scope, path, quote, text });
  store.setState({ selection: undefined });
}

/** Comments on the chosen lines, or on this one. `extend` stretches the open comment to it. */
export function commentAt(diffs: Diffs, path: string, index: number, extend: boolean): void {
  const { selection, byPath } = diffs.store.getState();
  const open = editedComment();
  const isHere = open?.path === path && open.sessionId === diffs.sessionId;
  const first = extend && isHere ? locate(byPath.get(path)?.lines ?? [], open.quote) : undefined;
  if (open && first !== undefined) {
    const anchor = index < first ? first + open.quote.length - 1 : first;
    return comment(diffs, { path, anchor, head: index }, open.id, open.text);
  }
  const isChosen = selection?.path === path && selection.head === index;
  comment(diffs, isChosen ? selection : { path, anchor: index, head: index });
}

/** A drag that ends on its first line is a click, and is left to that. */
export function startDrag(diffs: Diffs, path: string, index: number): void {
  const { store } = diffs;
  store.setState({ selection: { path, anchor: index, head: index, isDragging: true } });
  const finish = () => {
    const { selection } = store.getState();
    if (selection && selection.head !== selection.anchor) comment(diffs, selection);
    else store.setState({ selection: undefined });
  };
  addEventListener('pointerup', finish, { once: true });
}

export function dragTo({ store }: Diffs, path: string, head: number): void {
  const { selection } = store.getState();
  if (!selection?.isDragging || selection.path !== path) return;
  store.setState({ selection: { ...selection, head } });
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The arrow keys walk the line numbers, and with Shift they choose lines. */
export function onNumberKey(
  { store }: Diffs,
  event: KeyboardEvent<HTMLElement>,
  path: string,
  index: number,
): void {
  if (event.key === 'Escape') store.setState({ selection: undefined });
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const { currentTarget } = event;
  const column = `[data-line][data-column="${currentTarget.dataset.column}"]`;
  const numbers = [
    ...(currentTarget.closest('[data-diffs]')?.querySelectorAll<HTMLElement>(column) ?? []),
  ];
  const next = numbers[numbers.indexOf(currentTarget) + step];
  if (!next || (event.shiftKey && next.dataset.path !== path)) return;
  const anchor = store.getState().selection?.anchor ?? index;
  const head = Number(next.dataset.line);
  store.setState({ selection: event.shiftKey ? { path, anchor, head } : undefined });
  next.focus();
}
