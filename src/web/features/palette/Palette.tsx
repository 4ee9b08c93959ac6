import { Check } from 'lucide-react';
import { useState } from 'react';
import { navigate } from '../../route.ts';
import { attempt } from '../../ui/action.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Kbd } from '../../ui/Kbd.tsx';
import { matcher } from '../../ui/match.ts';
import { Picker, type PickerRow } from '../../ui/Picker.tsx';
import { useNow } from '../../ui/use-now.ts';
import { openSearch } from '../search/open.ts';
import { SessionSummary } from '../sessions/SessionSummary.tsx';
import { useFoundSessions } from '../sessions/use-found.ts';
import { type Command, useCurrentCommands } from './commands.ts';

const MOST_SESSIONS = 20;

/** These groups lead; any other follows in the order in which it registered. */
const FIRST_GROUPS = ['General', 'Session'];

const groupOf = (command: Command) => command.group ?? 'General';

/** By group. Titles that start with the query lead, so that "fork" and Enter forks. */
function arrange(commands: Command[], query: string): Command[] {
  const start = query.trim().toLowerCase();
  const best = commands.filter(({ title }) => start && title.toLowerCase().startsWith(start));
  const ranked = [...new Set([...best, ...commands])];
  const groups = new Set([...best.map(groupOf), ...FIRST_GROUPS, ...commands.map(groupOf)]);
  return [...groups].flatMap((group) => ranked.filter((command) => groupOf(command) === group));
}

function CommandLine({ command }: { command: Command }) {
  return (
    <>
      <span className="truncate">{command.title}</span>
      {command.checked && <Check aria-label="current" size={14} className="text-muted" />}
      {command.keys && <Kbd className="ml-auto text-muted touch:hidden">{command.keys}</Kbd>}
    </>
  );
}

function Palette({ close }: { close: Close }) {
  const [query, setQuery] = useState('');
  const now = useNow(30_000);
  const matches = matcher(query);
  const commands = useCurrentCommands().filter(
    (command) => !command.hidden && matches(command.title, command.group),
  );
  const sessions = useFoundSessions(query, MOST_SESSIONS);

  const closeAnd = (run: () => unknown) => () => {
    close();
    attempt(run);
  };
  const commandRows = arrange(commands, query).map((command) => ({
    id: command.id,
    group: groupOf(command),
    content: <CommandLine command={command} />,
    pick: closeAnd(command.run),
  }));
  const sessionRows = sessions.map((session) => ({
    id: session.id,
    group: 'Go to session',
    content: <SessionSummary session={session} now={now} withBranch />,
    pick: closeAnd(() => navigate({ sessionId: session.id })),
  }));
  const rows: PickerRow[] = [...commandRows, ...sessionRows];
  if (rows.length === 0) {
    rows.push({
      id: 'search-for',
      group: 'No command or session matches',
      content: <span className="truncate">Search all sessions for “{query.trim()}”</span>,
      pick: closeAnd(() => openSearch(query)),
    });
  }

  return (
    <Picker
      label="Command palette"
      placeholder="Find a command or a session"
      query={query}
      onQuery={setQuery}
      rows={rows}
      hints={{ ArrowDown: 'move', Enter: 'run', Esc: 'close' }}
      onClose={close}
    />
  );
}

export const showPalette = () => showDialog((close) => <Palette close={close} />);
