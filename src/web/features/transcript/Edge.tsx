import { useEffect, useState } from 'react';
import { messageOf } from '../../../core/format.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { loadEarlier, loadLater } from '../conversation/store.ts';

const LOADERS = { earlier: loadEarlier, later: loadLater };

interface Props {
  sessionId: string;
  side: keyof typeof LOADERS;
  /** Of the page that is missing. A page can add no row, so each new cursor asks again. */
  cursor: string;
  /** This end of the log is close to the screen. */
  near: boolean;
}

/** An end of the log beyond which there is more. It loads that as it comes near. */
export function Edge({ sessionId, side, cursor, near }: Props) {
  const [error, setError] = useState<string>();
  useEffect(() => {
    if (!near || error !== undefined) return;
    LOADERS[side](sessionId).catch((failure: unknown) => setError(messageOf(failure)));
  }, [sessionId, side, cursor, near, error]);

  return (
    <div
      className={cx(
        'flex h-10 items-center justify-center gap-2 text-xs',
        side === 'earlier' ? 'absolute inset-x-0 top-0' : 'mb-8',
      )}
    >
      {error === undefined ? (
        <span className="text-muted">Loading {side} messages…</span>
      ) : (
        <>
          <span role="alert" className="truncate text-danger">
            Could not load {side} messages: {error}
          </span>
          <Button size="sm" onClick={() => setError(undefined)}>
            Try again
          </Button>
        </>
      )}
    </div>
  );
}
