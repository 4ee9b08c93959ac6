import type { ReactNode } from 'react';
import { closeDrawer } from './visibility.ts';

/** Not `showModal`, whose top layer would cover the menus, dialogs and toasts that rows open. */
function open(dialog: HTMLDialogElement): () => void {
  const main = document.querySelector('main');
  dialog.show();
  main?.toggleAttribute('inert', true);
  return () => {
    main?.toggleAttribute('inert', false);
    // Closing hands the focus back; mere removal would drop it.
    dialog.close();
  };
}

/** The browser's own dialog, so that a phone's main way around waits for no download. */
export function Drawer({ children }: { children: ReactNode }) {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- both close it
    <dialog
      ref={open}
      aria-label="Sidebar"
      onKeyDown={(event) => event.key === 'Escape' && !event.defaultPrevented && closeDrawer()}
      onClick={(event) => event.target === event.currentTarget && closeDrawer()}
      className="fixed inset-0 z-20 size-full bg-scrim text-ink"
    >
      {children}
    </dialog>
  );
}
