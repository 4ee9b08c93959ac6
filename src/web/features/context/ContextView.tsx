import type { Session } from '../../../contract/sessions.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useChange } from '../../ui/use-change.ts';
import { postMessage } from '../composer/sending.ts';
import { useUnsent } from '../composer/use-unsent.ts';
import { useConversation } from '../conversation/store.ts';
import { isOwner } from '../sign-in/role.ts';
import { ContextChart } from './ContextChart.tsx';
import { measure, useInsights } from './insights.ts';

const COMPACT = '/compact';

function CompactButton({ session }: { session: Session }) {
  const isCompact = ({ text }: { text: string }) => text === COMPACT;
  const isUnsent = useUnsent(session.id).some(isCompact);
  const isQueued = useConversation(session.id, (view) => view.queue.some(isCompact));
  const isRunning = session.activity === 'Compacting';
  return (
    <Button
      size="sm"
      title="Replace the conversation so far with a summary, to free up context"
      disabled={isRunning || isUnsent || isQueued}
      onClick={() => postMessage(session, COMPACT)}
    >
      {isRunning ? 'Compacting…' : isQueued ? 'Compact is queued' : 'Compact'}
    </Button>
  );
}

/** The rail's card and the dialog show this same view. */
export function ContextView({ session }: { session: Session }) {
  const { value, error } = useInsights(session.id);
  const measuring = useChange();
  if (error !== undefined) return <Failure>{error}</Failure>;
  if (!value) return <p className="text-xs text-muted">Loading…</p>;

  const { context } = value;
  const isCurrent = context !== null && !context.outdated;
  const lack = context ? 'The conversation has changed since this was measured.' : 'Not measured.';
  return (
    <div className="flex flex-col gap-2.5 text-xs">
      {!isCurrent && <p className="text-muted">{lack}</p>}
      {context && <ContextChart context={context} cwd={session.cwd} />}
      {session.readOnly === null ? (
        <div className="flex gap-2">
          {!isCurrent && isOwner() && (
            <Button
              size="sm"
              title="Starts Claude Code, and sends no message"
              disabled={measuring.isBusy}
              onClick={() => measuring.change(() => measure(session))}
            >
              {measuring.isBusy ? 'Measuring…' : 'Measure'}
            </Button>
          )}
          <CompactButton session={session} />
        </div>
      ) : (
        <p className="text-muted">A read-only session cannot be measured or compacted here.</p>
      )}
      <Failure>{measuring.error}</Failure>
    </div>
  );
}
