import { cx } from './cx.ts';

/** For inputs, text areas and selects. iOS zooms in on a field whose text is under 16 px. */
export const fieldClass = cx(
  'w-full rounded-md border border-line-strong bg-raised px-2.5 py-1.5 text-sm text-ink',
  'placeholder:text-muted focus-visible:-outline-offset-1 aria-invalid:border-danger',
  'touch:py-2.5 touch:text-[1rem]',
);
