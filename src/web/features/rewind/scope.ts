import type { RewindPreview } from '../../../contract/rewinds.ts';

export const SCOPES = { both: 'Both', conversation: 'Conversation', files: 'Files' };
export type Scope = keyof typeof SCOPES;

/** The one scope that a preview leaves, if it leaves no choice. */
export function forcedScope(preview: RewindPreview): Scope | undefined {
  if (preview.conversation === null) return 'files';
  // A running turn can change files while the dialog is open.
  const mayHaveFiles = preview.stopsWork || preview.files.length + preview.overlaps.length > 0;
  return preview.filesProblem === null && mayHaveFiles ? undefined : 'conversation';
}

export function changesNothing(
  preview: RewindPreview,
  scope: Scope,
  restorePaths: string[],
): boolean {
  const fileCount = preview.files.length + restorePaths.length;
  return scope === 'files' && (preview.filesProblem !== null || fileCount === 0);
}
