import { memo, type ReactNode, useState } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import { Button } from '../../ui/Button.tsx';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { SessionSummary } from '../sessions/SessionSummary.tsx';
import { useSessions } from '../sessions/store.ts';
import { openSession } from '../sessions/ways-out.ts';

const ROWS_AT_A_TIME = 20;
export const LIST_CLASSES =
  'divide-y divide-line overflow-clip rounded-xl border border-line bg-raised';
export const ROW_CLASSES = 'block px-3 py-2.5 -outline-offset-2 hover:bg-hover';

export function FailureReason({ text }: { text: string }) {
  return <span className="mt-1 ml-5.5 line-clamp-2 text-xs text-muted wrap-anywhere">{text}</span>;
}

export function Heading(props: { name: string; count: number; children?: ReactNode }) {
  return (
    <div className="flex h-7 items-center justify-between pl-1 touch:h-10">
      <h2 className="text-xs font-medium text-muted">
        {props.name} <span className="ml-1 font-normal tabular-nums">{props.count}</span>
      </h2>
      {props.children}
    </div>
  );
}

const Row = memo(function Row({ id, now }: { id: string; now: number }) {
  const session = useSessions(({ byId }) => byId.get(id));
  if (!session) return null;
  return (
    <li>
      <RouteLink to={{ sessionId: id }} onOpen={() => openSession(session)} className={ROW_CLASSES}>
        <SessionSummary session={session} now={now} withBranch />
        {session.failure && <FailureReason text={session.failure} />}
      </RouteLink>
    </li>
  );
});

interface Props {
  name: string;
  sessions: Session[];
  now: number;
  button?: ReactNode;
}

/** Sessions that ask for nothing, a row each. */
export function Group({ name, sessions, now, button }: Props) {
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  if (sessions.length === 0) return null;
  return (
    <section aria-label={name}>
      <Heading name={name} count={sessions.length}>
        {button}
      </Heading>
      <ul className={LIST_CLASSES}>
        {sessions.slice(0, most).map(({ id }) => (
          <Row key={id} id={id} now={now} />
        ))}
      </ul>
      {sessions.length > most && (
        <Button
          variant="ghost"
          size="sm"
          className="mt-1"
          onClick={() => setMost(most + ROWS_AT_A_TIME)}
        >
          Show more
        </Button>
      )}
    </section>
  );
}
