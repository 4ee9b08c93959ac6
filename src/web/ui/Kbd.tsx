import { cx } from './cx.ts';
import { formatKeys } from './keys.ts';

/** `<Kbd>Mod+K</Kbd>` shows Ctrl+K, or ⌘K on a Mac. */
export function Kbd({ children, className }: { children: string; className?: string }) {
  return (
    <kbd
      className={cx(
        'rounded border border-current/25 px-1 font-sans text-[0.6875rem] leading-4 font-normal',
        className,
      )}
    >
      {formatKeys(children)}
    </kbd>
  );
}
