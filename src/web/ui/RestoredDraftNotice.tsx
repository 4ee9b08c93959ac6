import { Button } from './Button.tsx';
import type { DraftControls } from './form-draft.ts';

/** Keeps earlier edits from passing for the saved values. */
export function RestoredDraftNotice({ draft }: { draft: DraftControls }) {
  if (!draft.isRestored) return null;
  return (
    <p className="mr-auto flex items-center gap-1 text-xs text-muted max-sm:w-full">
      Unsaved changes
      <Button variant="ghost" size="sm" onClick={draft.discard}>
        Discard
      </Button>
    </p>
  );
}
