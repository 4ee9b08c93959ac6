import { Ellipsis, X } from 'lucide-react';
import { useMemo } from 'react';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { useCommands } from '../palette/commands.ts';
import { archiveSessions, fileSessions } from '../sessions/filing.ts';
import { useSections } from '../sessions/sections.ts';
import { sessionsOf, useSessions } from '../sessions/store.ts';
import { selectionMenu } from './menus.ts';
import { clearSelection, useSelection } from './selection.ts';

export function SelectionBar() {
  const ids = useSelection((selection) => selection.ids);
  const placed = useSessions((list) => (ids.size > 0 ? list.placed : undefined));
  const sections = useSections();
  const sessions = useMemo(() => placed?.filter(({ id }) => ids.has(id)) ?? [], [placed, ids]);
  const groups = useMemo(
    () => (sessions.length > 0 ? selectionMenu(sessions, sections) : []),
    [sessions, sections],
  );
  useCommands(
    groups.flat().map((action) => ({
      ...action,
      id: `selection ${action.id}`,
      title: `Selection: ${action.title}`,
      group: 'Selected sessions',
    })),
  );
  if (sessions.length === 0) return null;

  const areArchived = sessions.every(({ archived }) => archived);
  const file = () =>
    areArchived
      ? fileSessions(sessionsOf(ids), { archived: false })
      : archiveSessions(sessionsOf(ids));
  return (
    <section
      aria-label="Selection"
      className="mx-2 mb-2 flex items-center gap-0.5 rounded-lg border border-line-strong bg-raised p-1"
    >
      <output className="flex-1 truncate pl-1.5 text-xs font-medium">
        {sessions.length.toLocaleString()} selected
      </output>
      <Button size="sm" onClick={() => attempt(file)}>
        {areArchived ? 'Unarchive' : 'Archive'}
      </Button>
      <Menu label="Actions for the selection" sections={groups.map((actions) => ({ actions }))}>
        <Ellipsis aria-hidden size={15} />
      </Menu>
      <IconButton label="Clear selection" icon={X} onClick={clearSelection} />
    </section>
  );
}
