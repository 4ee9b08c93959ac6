import { useEffect, useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { Task } from '../../../contract/insights.ts';
import { messageOf } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Failure } from '../../ui/Failure.tsx';
import { stripAnsi } from '../tools/text.ts';
import { Tail } from '../transcript/Tail.tsx';

function useOutput(id: string, taskId: string) {
  const [output, setOutput] = useState<{ text: string; isCut: boolean }>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    // Not `follow`, which would open the stream again after the task is over.
    untilAnswered(async () => {
      if (signal.aborted) return;
      for await (const end of await api.insights.taskOutput({ id, taskId }, { signal })) {
        setOutput(end);
      }
    }).catch((refusal: unknown) => signal.aborted || setError(messageOf(refusal)));
    return () => stop.abort();
  }, [id, taskId]);
  return { output, error };
}

export function ShellOutput({ sessionId, task }: { sessionId: string; task: Task }) {
  const { output, error } = useOutput(sessionId, task.id);
  const none = task.status === 'running' ? 'No output yet.' : 'No output.';
  return (
    <Tail label={`Output of ${task.description}`}>
      <div className="text-xs leading-5">
        {output?.isCut && <p className="text-muted">Only the end of the output is shown.</p>}
        {output?.text ? (
          <pre className="wrap-anywhere whitespace-pre-wrap">{stripAnsi(output.text)}</pre>
        ) : (
          error === undefined && <p className="text-muted">{output ? none : 'Loading…'}</p>
        )}
        <Failure>{error}</Failure>
      </div>
    </Tail>
  );
}
