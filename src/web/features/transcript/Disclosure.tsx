import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx } from '../../ui/cx.ts';

interface Props {
  open: boolean;
  onToggle: () => void;
  /** A 14 pixel icon before the text. */
  mark: ReactNode;
  children: ReactNode;
}

const LINE = cx(
  'group/line -mx-2 flex h-7 w-[calc(100%+1rem)] items-center gap-2 px-2 touch:h-10',
  'rounded-md text-left text-sm -outline-offset-2 hover:bg-ink/5',
);

/** The one line of a step, which opens its detail. */
export function Disclosure({ open, onToggle, mark, children }: Props) {
  return (
    <button type="button" aria-expanded={open} className={LINE} onClick={onToggle}>
      {mark}
      {children}
      <ChevronRight
        aria-hidden
        size={13}
        className={cx('shrink-0 text-muted/70 transition-transform', open && 'rotate-90')}
      />
    </button>
  );
}
