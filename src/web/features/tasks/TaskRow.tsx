import { Check, CircleDashed, CircleDot, CircleStop, X } from 'lucide-react';
import type { Task } from '../../../contract/insights.ts';
import type { Session } from '../../../contract/sessions.ts';
import { formatDuration, formatTokens, plural } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useChange } from '../../ui/use-change.ts';
import { useNow } from '../../ui/use-now.ts';
import { useLive } from '../connection/status.ts';

const KINDS = { shell: 'Command', agent: 'Subagent', other: 'Task' };

const LOOKS = {
  running: { word: 'Running', Shape: CircleDot, colour: 'animate-pulse text-working' },
  completed: { word: 'Done', Shape: Check, colour: 'text-ok' },
  failed: { word: 'Failed', Shape: X, colour: 'text-danger' },
  stopped: { word: 'Stopped', Shape: CircleStop, colour: 'text-muted' },
  unknown: { word: 'Unknown', Shape: CircleDashed, colour: 'text-muted' },
};

interface Props {
  session: Session;
  task: Task;
  isShown: boolean;
  onShow: () => void;
}

export function TaskRow({ session, task, isShown, onShow }: Props) {
  const { change, isBusy, error } = useChange();
  const isLive = useLive(session.host);
  const status = task.status === 'running' && !isLive ? 'unknown' : task.status;
  const { word, Shape, colour } = LOOKS[status];
  const { progress } = task;
  const now = useNow(1000, status === 'running');
  const duration = formatDuration((task.endedAt ?? now) - task.startedAt);
  const stop = () => api.insights.stopTask({ id: session.id, taskId: task.id });

  return (
    <li className={cx('rounded-md text-xs', isShown ? 'bg-hover' : 'hover:bg-hover/60')}>
      <div className="flex items-center gap-1 pr-1.5">
        <button
          type="button"
          aria-current={isShown}
          className="flex min-w-0 flex-1 gap-2 rounded-md px-2 py-1.5 text-left -outline-offset-2"
          onClick={onShow}
        >
          <Shape aria-hidden size={14} className={cx('mt-0.75', colour)} />
          <span className="min-w-0">
            <span title={task.description} className="block truncate text-sm">
              {task.description}
            </span>
            <span className="text-muted tabular-nums">
              {KINDS[task.kind]} · {word} · {duration}
              {progress && progress.tokens > 0 && (
                <>
                  {' '}
                  · {plural(progress.toolCalls, 'step')} · {formatTokens(progress.tokens)} tokens
                </>
              )}
            </span>
            {status === 'running' && progress && progress.text !== task.description && (
              <span title={progress.text} className="block truncate text-muted">
                {progress.text}
              </span>
            )}
          </span>
        </button>
        {status === 'running' && (
          <Button
            size="sm"
            aria-label={`Stop ${task.description}`}
            disabled={isBusy}
            onClick={() => change(stop)}
          >
            {isBusy ? 'Stopping…' : 'Stop'}
          </Button>
        )}
      </div>
      <div className="pr-2 pb-1.5 pl-7.5 empty:hidden">
        <Failure>{error}</Failure>
      </div>
    </li>
  );
}
