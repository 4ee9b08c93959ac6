import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { cx } from './cx.ts';

const BASE = cx(
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md',
  'font-medium whitespace-nowrap select-none',
  'disabled:pointer-events-none disabled:opacity-45',
);

const VARIANTS = {
  primary: 'bg-ink text-on-ink hover:bg-ink/85',
  secondary: 'border border-line-strong bg-raised text-ink hover:bg-hover',
  ghost: 'text-muted hover:bg-hover hover:text-ink aria-expanded:bg-hover',
  danger: 'border border-danger/35 bg-danger-wash text-danger hover:border-danger',
};

const SIZES = {
  sm: 'h-7 px-2 text-xs touch:h-10 touch:px-3',
  md: 'h-8 px-3 text-sm touch:h-11 touch:px-4',
};

const ICON_SIZES = { sm: 'size-7 touch:size-10', md: 'size-8 touch:size-11' };

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

export function Button({ variant = 'secondary', size = 'md', className, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={cx(BASE, VARIANTS[variant], SIZES[size], className)}
      {...rest}
    />
  );
}

interface IconButtonProps extends ButtonProps {
  /** Its accessible name and its tooltip. */
  label: string;
  icon: LucideIcon;
}

export function IconButton({
  label,
  icon: Icon,
  variant = 'ghost',
  size = 'sm',
  className,
  ...rest
}: IconButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={cx(BASE, VARIANTS[variant], ICON_SIZES[size], className)}
      {...rest}
    >
      <Icon aria-hidden size={size === 'sm' ? 15 : 16} />
    </button>
  );
}
