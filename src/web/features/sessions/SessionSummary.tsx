import { memo } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import { formatAge } from '../../../core/format.ts';
import { cx } from '../../ui/cx.ts';
import { Marks } from './Marks.tsx';
import { StateShape, StateWord } from './state.tsx';

interface Props {
  session: Session;
  now: number;
  withBranch?: boolean;
  /** For a list that has no other place for a failure's reason. */
  withFailure?: boolean;
}

export function Age({ session, now }: Props) {
  const at = new Date(session.lastActivityAt);
  return (
    <span className="flex shrink-0 items-center gap-1.5 text-xs text-muted tabular-nums">
      {session.state === 'done' && (
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- a dot needs no image file
        <span role="img" aria-label="Unread" className="size-1.5 rounded-full bg-ok" />
      )}
      <time dateTime={at.toISOString()}>{formatAge(session.lastActivityAt, now)}</time>
    </span>
  );
}

/** A session on two lines, as every list shows it. */
export const SessionSummary = memo(function SessionSummary({
  session,
  now,
  withBranch,
  withFailure,
}: Props) {
  const failure = withFailure && session.state === 'failed' && session.failure;
  const unread = session.state === 'done' || session.state === 'needs-you';
  return (
    <span className="grid min-w-0 flex-1 grid-cols-[auto_1fr_auto] items-center gap-x-2 gap-y-0.5">
      <StateShape session={session} />
      <span className={cx('truncate text-sm', unread && 'font-semibold')}>{session.title}</span>
      <Age session={session} now={now} />
      <span className="col-span-2 col-start-2 flex min-w-0 gap-1 text-xs text-muted">
        <StateWord session={session} />
        <span className="flex-1 truncate">
          · {failure && `${failure} · `}
          {session.label}
          {withBranch && session.branch && ` · ${session.branch}`}
        </span>
        <Marks session={session} />
      </span>
    </span>
  );
});
