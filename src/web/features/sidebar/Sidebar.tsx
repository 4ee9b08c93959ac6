import {
  CalendarClock,
  ChartColumn,
  Command,
  Inbox,
  LayoutGrid,
  Network,
  PanelLeftClose,
  Puzzle,
  Radar,
  Search,
  Settings,
  SquarePen,
} from 'lucide-react';
import { attempt } from '../../ui/action.ts';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { formatKeys } from '../../ui/keys.ts';
import logo from '../../ui/logo.svg';
import { usePhone } from '../../ui/use-phone.ts';
import { NEW_COORDINATOR } from '../coordinator/start.ts';
import { NEW_SESSION, OPEN_PALETTE, OPEN_SETTINGS } from '../palette/general.ts';
import { NEW_PROJECT } from '../projects/load.ts';
import { FailureMark } from '../schedules/FailureMark.tsx';
import { OPEN_SEARCH } from '../search/open.ts';
import { Drawer } from './Drawer.tsx';
import { Filters } from './Filters.tsx';
import { Progress } from './Progress.tsx';
import { SelectionBar } from './SelectionBar.tsx';
import { SessionRows } from './SessionRows.tsx';
import { PageLink, Shortcut } from './Shortcuts.tsx';
import { useSidebarCommands } from './use-sidebar-commands.ts';
import { closeDrawer, toggleSidebar, useSidebarOpen } from './visibility.ts';

/** The room is for the sessions. */
const SIDE_BY_SIDE = 'flex flex-wrap *:w-auto *:grow *:pr-1';

function Contents({ className }: { className: string }) {
  return (
    <nav aria-label="Sessions" className={cx('flex h-full flex-col bg-panel', className)}>
      <div className="flex h-12 shrink-0 items-center pr-2 pl-3.5">
        <img src={logo} alt="" className="size-5" />
        <span className="ml-2 flex-1 text-sm font-semibold tracking-tight">Ropewalk</span>
        <IconButton
          label="Commands"
          title={`Commands (${formatKeys(OPEN_PALETTE.keys)})`}
          icon={Command}
          onClick={() => {
            closeDrawer();
            attempt(OPEN_PALETTE.run);
          }}
        />
        <IconButton label="Hide sidebar" icon={PanelLeftClose} onClick={toggleSidebar} />
      </div>
      <div className="px-2">
        <Shortcut action={NEW_SESSION} icon={SquarePen}>
          New session
        </Shortcut>
        <div className={SIDE_BY_SIDE}>
          <Shortcut action={NEW_PROJECT} icon={Network}>
            New project
          </Shortcut>
          <Shortcut action={NEW_COORDINATOR} icon={Radar}>
            New coordinator
          </Shortcut>
        </div>
        <Shortcut action={OPEN_SEARCH} icon={Search}>
          Search
        </Shortcut>
        <div className={SIDE_BY_SIDE}>
          <PageLink page="inbox" icon={Inbox}>
            Inbox
          </PageLink>
          <PageLink page="board" icon={LayoutGrid}>
            Board
          </PageLink>
          <PageLink page="schedules" icon={CalendarClock} mark={<FailureMark />}>
            Scheduled
          </PageLink>
        </div>
      </div>
      <Filters />
      <SessionRows />
      <SelectionBar />
      <Progress />
      <div className="flex gap-1 border-t border-line p-2">
        <Shortcut action={{ ...OPEN_SETTINGS, keys: undefined }} icon={Settings}>
          Settings
        </Shortcut>
        <PageLink page="mods" icon={Puzzle}>
          Mods
        </PageLink>
        <PageLink page="usage" icon={ChartColumn}>
          Usage
        </PageLink>
      </div>
    </nav>
  );
}

export function Sidebar() {
  const open = useSidebarOpen();
  const phone = usePhone();
  useSidebarCommands();
  if (!open) return null;
  if (!phone) return <Contents className="w-68 shrink-0 border-r border-line" />;
  return (
    <Drawer>
      <Contents className="w-[min(21rem,86vw)] animate-slide p-safe shadow-float" />
    </Drawer>
  );
}
