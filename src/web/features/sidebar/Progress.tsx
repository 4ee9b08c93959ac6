import { useSessions } from '../sessions/store.ts';
import { countOf } from '../tools/text.ts';

/** How far the history is listed, and then indexed. */
export function Progress() {
  const isCurrent = useSessions(({ status }) => status === 'current');
  const found = useSessions(({ history, isComplete, byId }) =>
    history.listed && isComplete ? undefined : byId.size,
  );
  const percent = useSessions(({ history }) => Math.floor(history.indexed * 100));
  if (!isCurrent || (found === undefined && percent === 100)) return null;

  const isListing = found !== undefined;
  const label = isListing ? 'Finding sessions' : 'Indexing for search';
  return (
    <div className="border-t border-line px-4 py-2 text-xs text-muted">
      <p className="flex justify-between tabular-nums">
        {label}… <span>{isListing ? countOf(found) : `${percent}%`}</span>
      </p>
      <div
        // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- each browser styles <progress> its own way
        role="progressbar"
        aria-label={label}
        aria-valuenow={isListing ? undefined : percent}
        className="mt-1.5 h-0.5 rounded-full bg-line-strong"
      >
        <div
          className="h-full rounded-full bg-working"
          style={{ width: `${isListing ? 0 : percent}%` }}
        />
      </div>
    </div>
  );
}
