import { SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx } from '../../ui/cx.ts';
import { Menu } from '../../ui/Menu.tsx';
import { useWaitingCount } from '../sessions/waiting.ts';
import type { View } from './layout.ts';
import { listMenu } from './menus.ts';
import { show, useView } from './view.ts';

function Filter({ of, children }: { of: View['show']; children: ReactNode }) {
  const isOn = useView((view) => view.show === of);
  return (
    <button
      type="button"
      aria-pressed={isOn}
      onClick={() => show(isOn ? 'all' : of)}
      className={cx(
        'flex h-7 items-center gap-1.5 rounded-md px-2 text-xs font-medium whitespace-nowrap',
        'touch:h-10 touch:px-2.5',
        isOn ? 'bg-selected' : 'text-muted hover:bg-hover hover:text-ink',
      )}
    >
      {children}
    </button>
  );
}

export function Filters() {
  const view = useView();
  const waiting = useWaitingCount();
  return (
    <div className="mx-2 mt-2 flex items-center gap-0.5 border-t border-line pt-2">
      <Filter of="all">All</Filter>
      <Filter of="needs-you">
        Needs you{' '}
        {waiting > 0 && (
          <span className="min-w-4 rounded-full bg-attention px-1 text-on-ink tabular-nums">
            {waiting}
          </span>
        )}
      </Filter>
      <Filter of="archived">Archived</Filter>
      <Menu
        label="List options"
        className="ml-auto"
        sections={listMenu(view).map((actions) => ({ actions }))}
      >
        <SlidersHorizontal aria-hidden size={14} />
      </Menu>
    </div>
  );
}
