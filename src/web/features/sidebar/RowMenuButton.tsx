import { Ellipsis } from 'lucide-react';
import type { MouseEvent } from 'react';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';

export interface RowProps {
  isTabStop: boolean;
  onMenu: (event: MouseEvent<HTMLElement>) => void;
}

/** Shows on the row under the pointer or with the focus, and always on a touch screen. */
export function RowMenuButton({ name, isTabStop, onMenu }: RowProps & { name: string }) {
  return (
    <IconButton
      label={`Actions for ${name}`}
      title="Actions"
      icon={Ellipsis}
      aria-haspopup="menu"
      tabIndex={isTabStop ? 0 : -1}
      onClick={onMenu}
      className={cx(
        'absolute top-0 right-0.5 opacity-0 -outline-offset-2',
        'group-hover:opacity-100 group-has-focus-visible:opacity-100 group-data-menu:opacity-100',
        'touch:static touch:opacity-100',
      )}
    />
  );
}
