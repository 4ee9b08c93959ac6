import { useEffect, useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { messageOf } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Tail } from '../transcript/Tail.tsx';

const PAUSE_MS = 150;
const SHOWN_LINES = 2000;

const lastOf = (text: string) =>
  text.slice(-LIMITS.devLogCharacters).split('\n').slice(-SHOWN_LINES).join('\n');

/** The output of one run: key it by the run's start. */
export function ServerLog({ id, name }: { id: string; name: string }) {
  const [text, setText] = useState('');

  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    async function read(): Promise<void> {
      for (let after = 0; ;) {
        const part = await untilAnswered(async () =>
          signal.aborted
            ? undefined
            : api.previews.logs({ id, name, after, wait: true }, { signal }),
        );
        if (!part || signal.aborted) return;
        setText((shown) => lastOf(shown + part.text));
        if (part.ended) return;
        after = part.position;
        await new Promise((done) => setTimeout(done, PAUSE_MS));
      }
    }
    read().catch((error: unknown) => setText((shown) => `${shown}\n${messageOf(error)}`));
    return () => stop.abort();
  }, [id, name]);

  return (
    <div className="flex h-2/5 shrink-0 flex-col border-t border-line bg-sunken">
      <Tail label="Server log">
        <pre className="font-mono text-xs whitespace-pre-wrap wrap-anywhere">
          {text.trim() || <span className="text-muted">No output.</span>}
        </pre>
      </Tail>
    </div>
  );
}
