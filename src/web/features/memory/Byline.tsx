import type { Author } from '../../../contract/memory.ts';
import { formatAge } from '../../../core/format.ts';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { useNow } from '../../ui/use-now.ts';
import { useSession } from '../sessions/store.ts';

function SessionName({ sessionId, title }: NonNullable<Author>) {
  const session = useSession(sessionId);
  // In quotes, so that a session called "You" does not pass for the user.
  if (!session) return <span className="truncate">“{title}”</span>;
  return (
    <RouteLink
      to={{ sessionId }}
      className="truncate py-1 underline decoration-line-strong underline-offset-2 hover:text-ink"
    >
      {session.role === 'project' ? "Claude, in the project's conversation" : `“${session.title}”`}
    </RouteLink>
  );
}

export const AuthorName = ({ author }: { author: Author }) =>
  author ? <SessionName {...author} /> : <span>You</span>;

/** Who, and when. For a flex row. */
export function Byline({ author, at }: { author: Author; at: number }) {
  const date = new Date(at);
  return (
    <span className="flex min-w-0 items-center gap-1.5 text-xs text-muted">
      <AuthorName author={author} />·
      <time dateTime={date.toISOString()} title={date.toLocaleString()} className="shrink-0">
        {formatAge(at, useNow(60_000))}
      </time>
    </span>
  );
}
