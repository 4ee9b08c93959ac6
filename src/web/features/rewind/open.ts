import { History, Undo2 } from 'lucide-react';
import type { Session } from '../../../contract/sessions.ts';
import type { ViewItem } from '../../../core/conversation-view.ts';
import type { Action } from '../../ui/action.ts';
import { onDemand } from '../../ui/on-demand.ts';
import { withTypeAhead } from '../../ui/type-ahead.ts';

const loadPicker = onDemand(() => import('./RewindPicker.tsx'));
const loadRewind = onDemand(() => import('./RewindDialog.tsx'));
const loadFork = onDemand(() => import('./ForkDialog.tsx'));

export function pickRewind(sessionId: string, { undoOnly = false } = {}): Promise<void> {
  return withTypeAhead(async () => (await loadPicker()).showPicker(sessionId, undoOnly));
}

export async function rewindTo(sessionId: string, item: ViewItem): Promise<void> {
  await (await loadRewind()).showRewind(sessionId, { to: item.id });
}

export async function showRevertUndo(sessionId: string, revertId: string): Promise<void> {
  await (await loadRewind()).showRewind(sessionId, { undo: revertId }, 'revert');
}

export async function forkFrom(sessionId: string, item: ViewItem): Promise<void> {
  await (await loadFork()).showFork(sessionId, item);
}

export function rewindActions({ id, readOnly }: Session): Action[] {
  if (readOnly !== null) return [];
  const undo = () => pickRewind(id, { undoOnly: true });
  return [
    { id: 'rewind', title: 'Rewind…', icon: History, run: () => pickRewind(id) },
    { id: 'undo-rewind', title: 'Undo a rewind…', icon: Undo2, run: undo },
  ];
}
