import type { PlanLimit } from '../../../contract/history.ts';
import { useNow } from '../../ui/use-now.ts';
import { agoText } from './figures.ts';
import { Meter } from './Meter.tsx';
import { Panel } from './Panel.tsx';

const WINDOWS: Record<string, string> = {
  five_hour: 'Five hours',
  seven_day: 'Week',
  seven_day_opus: 'Week, Opus',
  seven_day_sonnet: 'Week, Sonnet',
  seven_day_overage_included: 'Week, with extra usage',
  overage: 'Extra usage',
};

const STATUSES = { allowed: '', allowed_warning: 'Close to the limit', rejected: 'Limit reached' };

const MOMENT = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
});

function Limit({ limit, now }: { limit: PlanLimit; now: number }) {
  const { window, used, status, resetsAt, reportedAt } = limit;
  const figures = [STATUSES[status], used !== null && `${Math.round(used * 100)}% used`];
  const isReached = status === 'rejected';
  return (
    <li className="flex flex-col gap-1.5">
      <p className="flex justify-between gap-3">
        {WINDOWS[window] ?? window.replaceAll('_', ' ')}
        <span className={isReached ? 'text-danger' : undefined}>
          {figures.filter(Boolean).join(' · ') || 'Within the limit'}
        </span>
      </p>
      {used !== null && (
        <Meter share={used} colour={isReached ? 'var(--color-danger)' : undefined} />
      )}
      <p className="text-xs text-muted">
        {resetsAt !== null && `Resets ${MOMENT.format(resetsAt)} · `}
        Reported {agoText(reportedAt, now)}
      </p>
    </li>
  );
}

export function PlanLimits({ limits }: { limits: PlanLimit[] }) {
  const now = useNow(30_000);
  // The page can stay open past a reset, and the old figure is then false.
  const current = limits.filter(({ resetsAt }) => resetsAt === null || resetsAt > now);
  if (current.length === 0) return null;
  return (
    <Panel title="Plan limits">
      <ul className="grid gap-x-8 gap-y-4 @2xl:grid-cols-2">
        {current.map((limit) => (
          <Limit key={limit.window} limit={limit} now={now} />
        ))}
      </ul>
    </Panel>
  );
}
