import { useMemo, useState } from 'react';
import { boardOf } from '../../../core/board.ts';
import { useSessions } from '../sessions/store.ts';

/** The board's ids, and handlers for its element: while the pointer is on it, none moves. */
export function useBoard() {
  const placed = useSessions((list) => list.placed);
  const edits = useSessions((list) => list.edits);
  const fresh = useMemo(() => boardOf([...placed]).map(({ id }) => id), [placed]);
  const [held, setHeld] = useState<{ ids: string[]; edits: number }>();
  if (held && held.edits !== edits) setHeld({ ids: fresh, edits });

  const ids = held ? [...new Set([...held.ids, ...fresh])] : fresh;
  const remark = useSessions(({ error, status, history }) => {
    if (error) return `Sessions could not be listed: ${error}. Reload to try again.`;
    if (status === 'loading' || !history.listed) return 'Loading…';
    return 'Nothing is running. A session shows here once it starts, wherever that is.';
  });
  return {
    ids,
    /** Why there are none. */
    remark: ids.length === 0 && remark,
    holding: {
      onPointerEnter: () => setHeld({ ids: fresh, edits }),
      onPointerLeave: () => setHeld(undefined),
    },
  };
}
