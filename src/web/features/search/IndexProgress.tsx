import { useSessions } from '../sessions/store.ts';
import { Meter } from '../usage/Meter.tsx';

/** The share of the history that is indexed, in whole percent: 100 only once all of it is. */
export function useIndexed(): number {
  return useSessions(({ history: { listed, indexed } }) =>
    Math.min(Math.floor(indexed * 100), listed ? 100 : 99),
  );
}

/** Shown only while the index is being built. `children` says what that means here. */
export function IndexProgress({ className, children }: { className?: string; children: string }) {
  const percent = useIndexed();
  const isKnown = useSessions(({ status }) => status !== 'loading');
  if (percent === 100 || !isKnown) return null;
  return (
    <div className={className}>
      <p className="flex items-center gap-2.5 text-xs text-muted tabular-nums">
        <Meter share={percent / 100} className="w-16 shrink-0" />
        Building the index: {percent}%. {children}
      </p>
    </div>
  );
}
