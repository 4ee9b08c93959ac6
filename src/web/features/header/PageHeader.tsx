import { PanelLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/Button.tsx';
import { toggleSidebar, useSidebarOpen } from '../sidebar/visibility.ts';

export function ShowSidebar() {
  return (
    <IconButton
      label="Show sidebar"
      icon={PanelLeft}
      onClick={toggleSidebar}
      className={useSidebarOpen() ? 'md:hidden' : undefined}
    />
  );
}

/** The keyboard goes on from the page's top, not from the sidebar's. */
function takeFocus(heading: HTMLElement | null): void {
  if (!document.activeElement?.closest('[role=dialog]')) heading?.focus();
}

/** The top of a page that is no conversation. `children` go to the right. */
export function PageHeader({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <header className="flex h-12 shrink-0 items-center gap-1 border-b border-line px-1 md:px-2">
      <ShowSidebar />
      <h1
        ref={takeFocus}
        tabIndex={-1}
        className="flex-1 px-1 text-sm font-medium outline-none md:px-2"
      >
        {title}
      </h1>
      {children}
    </header>
  );
}
