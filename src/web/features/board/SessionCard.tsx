import { Ellipsis } from 'lucide-react';
import { type MouseEvent, memo } from 'react';
import { attempt } from '../../ui/action.ts';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { showMenu } from '../../ui/show-menu.tsx';
import { useLive } from '../connection/status.ts';
import { Marks } from '../sessions/Marks.tsx';
import { sessionMenu } from '../sessions/menus.ts';
import { Age } from '../sessions/SessionSummary.tsx';
import { useSections } from '../sessions/sections.ts';
import { StateShape, StateWord } from '../sessions/state.tsx';
import { useSession } from '../sessions/store.ts';
import { needsYou } from '../sessions/waiting.ts';
import { openSession } from '../sessions/ways-out.ts';
import { Situation } from './Situation.tsx';

/** All of one height, so that news on one moves no other. */
const CARD = 'relative flex h-40 flex-col rounded-xl border px-3.5 pt-2 pb-3 text-sm touch:h-44';

export const SessionCard = memo(function SessionCard({ id, now }: { id: string; now: number }) {
  const session = useSession(id);
  const isLive = useLive(session?.host);
  if (!session) return <li aria-hidden className={cx(CARD, 'border-dashed border-line')} />;

  const { title, label, branch } = session;
  const openMenu = (event: MouseEvent<HTMLElement>) =>
    attempt(() => showMenu(event, 'Session actions', sessionMenu(session, useSections.getState())));
  return (
    <li
      className={cx(
        CARD,
        isLive && needsYou(session)
          ? 'border-attention-line bg-attention-wash'
          : 'border-line bg-raised hover:border-line-strong',
      )}
    >
      <div className="flex items-center gap-1.5 text-xs font-medium">
        <StateShape session={session} />
        <StateWord session={session} />
        <span className="ml-auto font-normal">
          <Age session={session} now={now} />
        </span>
        <IconButton
          label={`Actions for ${title}`}
          title="Actions"
          icon={Ellipsis}
          aria-haspopup="menu"
          onClick={openMenu}
          className="z-10 -mr-2"
        />
      </div>
      <h2 className="truncate font-medium">
        <RouteLink
          to={{ sessionId: id }}
          title={`${title}\n${session.cwd}`}
          onOpen={() => openSession(session)}
          onContextMenu={openMenu}
          className={cx(
            'outline-none after:absolute after:inset-0 after:rounded-xl',
            'after:outline-working focus-visible:after:outline-2',
          )}
        >
          {title}
        </RouteLink>
      </h2>
      <p className="mt-0.5 flex flex-wrap gap-x-2.5 gap-y-1 text-xs text-muted">
        <span className="grow truncate">{branch ? `${label} · ${branch}` : label}</span>
        <span className="flex gap-2.5 empty:hidden">
          <Marks session={session} withWords />
        </span>
      </p>
      <div className="mt-auto text-xs">{isLive && <Situation session={session} now={now} />}</div>
    </li>
  );
});
