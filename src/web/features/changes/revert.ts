import { untilAnswered } from '../../../client/retry.ts';
import type { FileChange, Scope } from '../../../contract/changes.ts';
import { api, requireConnection } from '../../hub.ts';
import { loadPrompts } from '../../ui/on-demand.ts';
import { toast } from '../../ui/toast.ts';
import { showRevertUndo } from '../rewind/open.ts';
import { noteFilesChanged } from '../workspace/version.ts';

function describeEffect({ status, oldPath }: FileChange, scope: Scope, since: string): string {
  if (status === 'added') return `It is new since ${since}, so it will be deleted.`;
  if (status === 'deleted') return 'It will be brought back.';
  const name = oldPath ? `, and it is named ${oldPath} again` : '';
  if (scope === 'turn') return `The changes that are shown are taken back${name}.`;
  return `Every change to it since ${since} is taken back, whoever made it${name}.`;
}

/** Acts at once, unless the file has changed since the revert and there is something to decide. */
async function undoRevert(id: string, revertId: string): Promise<void> {
  const { files, overlaps, skipped, hash } = await api.rewinds.preview({ id, undo: revertId });
  if (files.length === 0 || overlaps.length + skipped.length > 0)
    return showRevertUndo(id, revertId);
  const input = { id, undo: revertId, hash, rewindId: crypto.randomUUID() };
  await untilAnswered(() => api.rewinds.apply(input)).finally(noteFilesChanged);
}

/** Asks first. The host refuses if the file is no longer as it was when the question came up. */
export async function revert(id: string, scope: Scope, since: string, file: FileChange) {
  const { path, version } = file;
  const isConfirmed = await (await loadPrompts()).askChoice({
    title: `Revert ${path}?`,
    description: `${describeEffect(file, scope, since)} You can undo this.`,
    options: [{ answer: true, label: 'Revert', variant: 'danger' }],
  });
  if (!isConfirmed) return;
  requireConnection();
  const done = await api.changes.revert({ id, scope, path, version }).finally(noteFilesChanged);
  toast(`Reverted ${path}`, { title: 'Undo', run: () => undoRevert(id, done.id) });
}
