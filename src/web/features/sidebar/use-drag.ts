import { type DragEvent, useState } from 'react';
import { attempt } from '../../ui/action.ts';
import { startDrag } from '../layout/dragging.ts';
import { type Filing, fileSessions } from '../sessions/filing.ts';
import { changeSection, useSections } from '../sessions/sections.ts';
import { isOwner } from '../sign-in/role.ts';
import type { Group, Row } from './layout.ts';
import { sessionsAt } from './menus.ts';

/** A pin and a section are independent, so a drop changes only one of them. */
function getFilingChange(from: Group, to: Group): Filing {
  if (to.kind === 'pinned') return { pinned: true };
  if (to.section) return { sectionId: to.section.id };
  return from.kind === 'pinned' ? { pinned: false } : { sectionId: null };
}

/** What dropping a row on a group does, if anything. */
function dropAction({ session, group: from }: Row, to: Group): (() => unknown) | undefined {
  if (!session) {
    const { section } = from;
    const position = useSections.getState().findIndex(({ id }) => id === to.section?.id);
    if (!section || position < 0 || from.key === to.key) return undefined;
    return () => changeSection(section, { position });
  }
  if (to.kind === 'filtered' || to.kind === 'arrived') return undefined;
  if (to.kind === 'led' && session.role !== 'project') return undefined;
  const change = getFilingChange(from, to);
  const moving = sessionsAt(session.id).filter((one) =>
    'pinned' in change ? one.pinned !== change.pinned : one.sectionId !== change.sectionId,
  );
  return moving.length > 0 ? () => fileSessions(moving, change) : undefined;
}

/** Sessions are dragged into and out of groups, and sections to another place. */
export function useDrag() {
  const [dragged, setDragged] = useState<Row>();
  const [target, setTarget] = useState<string>();

  function end(): void {
    setDragged(undefined);
    setTarget(undefined);
  }

  function over(event: DragEvent, { group }: Row): void {
    const takesIt = dragged && dropAction(dragged, group);
    setTarget(takesIt ? group.key : undefined);
    if (takesIt) event.preventDefault();
  }

  const handlersFor = (row: Row) => ({
    onDragStart(event: DragEvent) {
      if (!isOwner()) return event.preventDefault();
      setDragged(row);
      if (row.session) startDrag(event, { sessionId: row.session.id });
    },
    onDragEnter: (event: DragEvent) => over(event, row),
    onDragOver: (event: DragEvent) => over(event, row),
    onDragLeave: ({ relatedTarget }: DragEvent) => {
      if (!(relatedTarget instanceof Element && relatedTarget.closest('nav'))) setTarget(undefined);
    },
    onDragEnd: end,
    onDrop(event: DragEvent) {
      const drop = dragged && dropAction(dragged, row.group);
      if (!drop) return;
      event.preventDefault();
      attempt(drop);
      end();
    },
  });

  return { isDragging: dragged !== undefined, target, handlersFor };
}
