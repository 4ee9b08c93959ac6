// What the sidebar's, the board's and the header's menus offer, and with them the palette.

import type { LucideIcon } from 'lucide-react';
import {
  AppWindow,
  Archive,
  ArchiveRestore,
  Download,
  Eye,
  GitFork,
  ListMinus,
  ListPlus,
  Mail,
  MailOpen,
  MoveRight,
  Pencil,
  Pin,
  PinOff,
  Smartphone,
  SquareTerminal,
  Trash2,
} from 'lucide-react';
import type { Section } from '../../../contract/sections.ts';
import type { Session } from '../../../contract/sessions.ts';
import type { Action } from '../../ui/action.ts';
import { openInActions } from '../layout/actions.ts';
import { forRemote } from '../sign-in/role.ts';
import { canBranchOff, isReachable } from './abilities.ts';
import { forkSession, renameSession } from './actions.ts';
import {
  archiveSessions,
  canDelete,
  deleteSessions,
  fileSessions,
  markSessions,
} from './filing.ts';
import { createSection, moveToSection } from './sections.ts';
import { sessionsOf } from './store.ts';
import { continueInTerminal, exportSession, showInApp, viewHere } from './ways-out.ts';

const action = (title: string, icon: LucideIcon, run: () => unknown): Action => ({
  id: title,
  title,
  icon,
  run,
});

/** An action on those of `sessions` that it applies to, or none. Of many, it says how many. */
function offerFor(sessions: Session[]) {
  return (
    title: string,
    icon: LucideIcon,
    applies: (session: Session) => boolean,
    run: (those: Session[]) => unknown,
  ): Action[] => {
    const ids = sessions.filter(applies).map(({ id }) => id);
    if (ids.length === 0) return [];
    const counted = sessions.length > 1 ? `${title} (${ids.length})` : title;
    // A menu can stay open while its sessions change.
    return [action(counted, icon, () => run(sessionsOf(ids)))];
  };
}

export function markActions(sessions: Session[]): Action[] {
  const offer = offerFor(sessions);
  const pin = (pinned: boolean) => (those: Session[]) => fileSessions(those, { pinned });
  const connect = (remoteControl: boolean) => (those: Session[]) =>
    fileSessions(those, { remoteControl });
  const mark = (unread: boolean) => (those: Session[]) => markSessions(those, unread);
  return [
    ...offer('Pin', Pin, ({ pinned }) => !pinned, pin(true)),
    ...offer('Unpin', PinOff, ({ pinned }) => pinned, pin(false)),
    ...offer('Switch Remote Control on', Smartphone, (one) => !one.remoteControl, connect(true)),
    ...offer('Switch Remote Control off', Smartphone, (one) => one.remoteControl, connect(false)),
    ...offer('Mark as read', MailOpen, ({ state }) => state === 'done', mark(false)).map(forRemote),
    ...offer('Mark as unread', Mail, ({ state }) => state === 'idle', mark(true)).map(forRemote),
  ];
}

export function moveActions(sessions: Session[], sections: Section[]): Action[] {
  const offer = offerFor(sessions);
  const move = (sectionId: string | null) => (those: Session[]) => moveToSection(those, sectionId);
  const isOutside = (id: string) => (one: Session) => one.sectionId !== id;
  return [
    ...sections.flatMap(({ id, name }) =>
      offer(`Move to “${name}”`, MoveRight, isOutside(id), move(id)),
    ),
    action('Move to a new section…', ListPlus, () => createSection(sessions)),
    ...offer('Remove from section', ListMinus, ({ sectionId }) => sectionId !== null, move(null)),
  ];
}

export function removalActions(sessions: Session[]): Action[] {
  const offer = offerFor(sessions);
  const unarchive = (those: Session[]) => fileSessions(those, { archived: false });
  return [
    ...offer('Archive', Archive, ({ archived }) => !archived, archiveSessions),
    ...offer('Unarchive', ArchiveRestore, ({ archived }) => archived, unarchive),
    ...offer('Delete', Trash2, canDelete, deleteSessions).map((one) => ({ ...one, danger: true })),
  ];
}

export const renameActions = (session: Session): Action[] =>
  isReachable(session) ? [action('Rename…', Pencil, () => renameSession(session))] : [];

export function appActions(session: Session): Action[] {
  if (session.desktop === null || !isReachable(session)) return [];
  return [action('Show in the Claude app', AppWindow, () => showInApp(session))];
}

export function continueActions(session: Session): Action[] {
  const terminal = action('Continue in terminal', SquareTerminal, () =>
    continueInTerminal(session),
  );
  const exporting = forRemote(action('Export as Markdown', Download, () => exportSession(session)));
  if (!canBranchOff(session)) return isReachable(session) ? [exporting] : [];
  return [
    action('Fork', GitFork, () => forkSession(session)),
    ...(session.readOnly === null ? [terminal] : []),
    exporting,
  ];
}

/** The menu of a row or a card, in groups. */
export function sessionMenu(session: Session, sections: Section[]): Action[][] {
  const viewTitle = session.readOnly === null ? 'View here' : 'View here, read-only';
  const view = action(viewTitle, Eye, () => viewHere(session.id));
  return [
    session.desktop === null ? [] : [...appActions(session), view],
    openInActions(session.id),
    [...renameActions(session), ...markActions([session])],
    moveActions([session], sections),
    continueActions(session),
    removalActions([session]),
  ];
}
