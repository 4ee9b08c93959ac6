import type { MouseEvent } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import { addressOf, useRoute } from '../../route.ts';
import { attempt } from '../../ui/action.ts';
import { cx } from '../../ui/cx.ts';
import { Lazy } from '../../ui/Lazy.tsx';
import { anticipate, getReady } from '../conversation/store.ts';
import { splitPane } from '../layout/open.ts';
import { loadSummary } from '../projects/load.ts';
import { SessionSummary } from '../sessions/SessionSummary.tsx';
import { useSessions } from '../sessions/store.ts';
import { openSession, opensInApp } from '../sessions/ways-out.ts';
import { isOwner } from '../sign-in/role.ts';
import { FoldButton } from './FamilyControls.tsx';
import type { Fold } from './layout.ts';
import { RowMenuButton, type RowProps } from './RowMenuButton.tsx';
import { toggleSelected, useSelection } from './selection.ts';

interface Props extends RowProps {
  placed: Session;
  fold: Fold | undefined;
  now: number;
  onRange: () => void;
}

/** The menu's button takes the place of the age. */
const AGE_GIVES_WAY = cx(
  'not-touch:group-hover:[&_time]:min-w-5 not-touch:group-hover:[&_time]:opacity-0',
  'not-touch:group-has-focus-visible:[&_time]:min-w-5 not-touch:group-has-focus-visible:[&_time]:opacity-0',
  'not-touch:group-data-menu:[&_time]:min-w-5 not-touch:group-data-menu:[&_time]:opacity-0',
);

export function SessionRow({ placed, fold, now, onRange, ...row }: Props) {
  const { id } = placed;
  const session = useSessions(({ byId }) => byId.get(id));
  const isOpen = useRoute((route) => route.sessionId === id);
  const isSelected = useSelection(({ ids }) => ids.has(id));
  const isSelecting = useSelection(({ ids }) => ids.size > 0);
  // It keeps its place for as long as the list is held.
  if (!session) return <s className="truncate pr-2 pl-7.5 text-sm text-muted">{placed.title}</s>;

  const onClick = (event: MouseEvent) => {
    const isEnter = event.detail === 0;
    event.preventDefault();
    // Splitting and selecting are the owner's.
    if (!isOwner()) openSession(session);
    else if (event.altKey) attempt(() => splitPane(event.shiftKey ? 'down' : 'right', id));
    else if (event.shiftKey) onRange();
    else if (event.ctrlKey || event.metaKey || (isSelecting && !isEnter)) toggleSelected(id);
    else openSession(session);
  };

  const { role, projectId } = session;
  const resting = isOpen ? 'bg-selected' : 'group-hover:bg-hover group-data-menu:bg-hover';
  return (
    <div
      className={cx(
        'relative flex h-full min-w-0 flex-1 items-center rounded-md',
        isSelected ? 'bg-working-wash' : resting,
      )}
    >
      <a
        data-row
        href={addressOf({ sessionId: id })}
        title={opensInApp(session) ? `${session.title}\nOpens in the Claude app` : session.title}
        aria-current={isOpen ? 'page' : undefined}
        tabIndex={row.isTabStop ? 0 : -1}
        onClick={onClick}
        onPointerEnter={() => anticipate(id)}
        onPointerLeave={() => anticipate(undefined)}
        // A finger may only be scrolling.
        onPointerDown={({ pointerType }) => pointerType === 'mouse' && getReady(id)}
        className={cx(
          'flex h-full min-w-0 flex-1 items-center rounded-md px-2 -outline-offset-2',
          !isSelecting && AGE_GIVES_WAY,
        )}
      >
        {role === 'project' && projectId ? (
          <Lazy load={loadSummary} name="The project" props={{ session, projectId, now }} />
        ) : (
          <SessionSummary withFailure session={session} now={now} />
        )}
        {isSelected && <span className="sr-only">Selected</span>}
      </a>
      {fold && <FoldButton session={session} fold={fold} />}
      {isSelecting ? (
        <label className="grid h-full w-7 shrink-0 cursor-pointer place-items-center touch:w-10">
          <input
            type="checkbox"
            aria-label={`Select ${session.title}`}
            tabIndex={-1}
            checked={isSelected}
            onChange={() => toggleSelected(id)}
            className="size-3.5 accent-working touch:size-4.5"
          />
        </label>
      ) : (
        <RowMenuButton name={session.title} {...row} />
      )}
    </div>
  );
}
