import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx } from './cx.ts';

const TONES = {
  plain: { box: 'border-line bg-sunken', icon: 'text-muted' },
  attention: { box: 'border-attention-line bg-attention-wash', icon: 'text-attention' },
  danger: { box: 'border-danger/30 bg-danger-wash', icon: 'text-danger' },
};

interface Props {
  tone: keyof typeof TONES;
  icon: LucideIcon;
  title: string;
  button?: ReactNode;
  children: ReactNode;
}

/** Says what is wrong and what to do about it. */
export function Notice({ tone, icon: Icon, title, button, children }: Props) {
  return (
    <div
      className={cx(
        'flex flex-wrap gap-2.5 rounded-lg border px-3 py-2.5 text-sm',
        TONES[tone].box,
      )}
    >
      <Icon aria-hidden size={15} className={cx('mt-0.5', TONES[tone].icon)} />
      <div className="min-w-0 flex-1 basis-48 wrap-anywhere">
        <p className="font-medium">{title}</p>
        <div className="mt-0.5 text-muted">{children}</div>
      </div>
      <div className="ml-auto flex gap-2 self-center empty:hidden">{button}</div>
    </div>
  );
}
