import { useMemo, useState } from 'react';
import type { ViewItem } from '../../../core/conversation-view.ts';
import { useChoices } from './expanded.ts';
import { foldRows, type Row, type ViewMode } from './fold.ts';

export function useRows(sessionId: string, items: ViewItem[], mode: ViewMode): Row[] {
  const choices = useChoices(sessionId);
  const [runKeys] = useState(() => new Set<string>());
  return useMemo(() => {
    const rows = foldRows(items, mode, {
      isOpen: (key) => choices[key] === true,
      isKnown: (key) => runKeys.has(key) || key in choices,
    });
    for (const row of rows) if (row.type === 'run') runKeys.add(row.key);
    return rows;
  }, [items, mode, choices, runKeys]);
}
