import type { Session } from '../../../contract/sessions.ts';
import { formatCost, formatDuration, formatTokens } from '../../../core/format.ts';
import { useNow } from '../../ui/use-now.ts';
import { useLive } from '../connection/status.ts';

function Pill({ name, children }: { name: string; children: string }) {
  return (
    <li title={name} className="rounded-full bg-sunken px-2 py-0.5 whitespace-nowrap">
      <span className="sr-only">{name}: </span>
      {children}
    </li>
  );
}

/** The session's totals. The clock runs only while a turn is known to. */
export function Usage({ session }: { session: Session }) {
  const { usage, turnStartedAt } = session;
  const live = useLive(session.host);
  const now = useNow(1000, live && turnStartedAt !== null);
  const turnSeconds = Math.max(Math.floor((now - (turnStartedAt ?? now)) / 1000), 0);
  // Only turns that ran here are counted, so zeros would be false of any other session.
  if (session.origin !== 'ropewalk' && usage.tokens === 0) return null;
  return (
    <ul
      aria-label="Usage"
      className="flex gap-1 text-xs text-muted tabular-nums max-sm:*:first:sr-only"
    >
      <Pill name="Used">{`${formatTokens(usage.tokens)} tokens`}</Pill>
      <Pill name="Cost">{formatCost(usage.costUsd)}</Pill>
      <Pill name="Elapsed">{formatDuration(usage.workMs + turnSeconds * 1000)}</Pill>
    </ul>
  );
}
