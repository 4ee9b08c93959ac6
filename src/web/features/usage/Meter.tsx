import { cx } from '../../ui/cx.ts';

interface Props {
  /** From 0 to 1. */
  share: number;
  colour?: string;
  className?: string;
}

/** A thin bar for the eye only: the figure that it draws stands beside it. */
export function Meter({ share, colour = 'var(--color-working)', className }: Props) {
  return (
    <svg aria-hidden className={cx('block h-1.5', className ?? 'w-full')}>
      <rect width="100%" height="100%" rx={3} className="fill-hover" />
      <rect width={`${Math.min(share, 1) * 100}%`} height="100%" rx={3} style={{ fill: colour }} />
    </svg>
  );
}
