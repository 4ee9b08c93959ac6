import { useMemo } from 'react';
import type { Section } from '../../../contract/sections.ts';
import { navigate, useRoute } from '../../route.ts';
import { ARROW_MODIFIER } from '../../ui/keys.ts';
import { type Command, useCommands } from '../palette/commands.ts';
import { changeSection, useSections } from '../sessions/sections.ts';
import { goToNextWaiting } from '../sessions/waiting.ts';
import { forRemote } from '../sign-in/role.ts';
import { listMenu, sectionActions } from './menus.ts';
import { currentRows, show, useView } from './view.ts';
import { toggleSidebar } from './visibility.ts';

function stepToSession(step: 1 | -1): void {
  // A pinned session can have a second row, in its section.
  const ids = [...new Set(currentRows().flatMap(({ session }) => session?.id ?? []))];
  const sessionId = ids[ids.indexOf(useRoute.getState().sessionId ?? '') + step];
  if (sessionId) navigate({ sessionId });
}

const VIEW_COMMANDS = [
  { id: 'sidebar', title: 'Show or hide the sidebar', keys: 'Mod+B', run: toggleSidebar },
  {
    id: 'next',
    title: 'Next session',
    keys: `${ARROW_MODIFIER}+ArrowDown`,
    run: () => stepToSession(1),
  },
  {
    id: 'previous',
    title: 'Previous session',
    keys: `${ARROW_MODIFIER}+ArrowUp`,
    run: () => stepToSession(-1),
  },
  {
    id: 'next-waiting',
    title: 'Next session that needs you',
    keys: `${ARROW_MODIFIER}+Shift+ArrowDown`,
    run: goToNextWaiting,
  },
].map((command) => ({ ...command, group: 'View', forRemote: true }));

const FILTERS = [
  { id: 'show-waiting', title: 'Show only sessions that need you', run: () => show('needs-you') },
  { id: 'show-all', title: 'Show all sessions', run: () => show('all') },
].map(forRemote);

function sectionCommands(section: Section, sections: Section[]): Command[] {
  const collapse = {
    id: 'collapse',
    title: section.collapsed ? 'Expand' : 'Collapse',
    run: () => changeSection(section, { collapsed: !section.collapsed }),
  };
  // Their keys hold only on the section's heading.
  return [collapse, ...sectionActions(section, sections)].map(({ id, title, run }) => ({
    id: `${section.id} ${id}`,
    title: `${section.name}: ${title}`,
    group: 'Sections',
    run,
  }));
}

export function useSidebarCommands(): void {
  const view = useView();
  const sections = useSections();
  useCommands(
    useMemo(
      () => [
        ...VIEW_COMMANDS,
        ...[...FILTERS, ...listMenu(view).flat()].map((one) => ({ ...one, group: 'Sidebar' })),
        ...sections.flatMap((section) => sectionCommands(section, sections)),
      ],
      [view, sections],
    ),
  );
}
