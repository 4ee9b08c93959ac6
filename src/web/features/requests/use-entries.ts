import { useState } from 'react';

// In memory only, since an MCP server may ask for something private.
const remembered = new Map<string, unknown[]>();

/** A form's entries, which are still there after a look at another session. */
export function useEntries<Entry>(requestId: string, initial: Entry[]) {
  const [entries, setEntries] = useState((remembered.get(requestId) as Entry[]) ?? initial);

  function change(index: number, entry: Entry): void {
    const next = entries.with(index, entry);
    remembered.set(requestId, next);
    setEntries(next);
  }

  return [entries, change] as const;
}
