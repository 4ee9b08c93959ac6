import type { Virtualizer } from '@tanstack/react-virtual';
import { useEffect } from 'react';
import { forgetBefore } from '../conversation/store.ts';
import type { Row } from './fold.ts';

type List = Virtualizer<HTMLElement, Element>;

/** Lets a long conversation forget rows before `first`. Without one, the reader may want any. */
export function useForgetting(sessionId: string, list: List, first: Row | undefined): void {
  const itemId = (first?.type === 'run' ? first.items[0] : first?.item)?.id;
  useEffect(() => {
    if (itemId === undefined) return;
    forgetBefore(sessionId, itemId);
    // The list never forgets the height of a row that is gone.
    const { count, getItemKey } = list.options;
    if (list.itemSizeCache.size <= count) return;
    const keys = new Set(Array.from({ length: count }, (_, index) => getItemKey(index)));
    for (const key of list.itemSizeCache.keys()) if (!keys.has(key)) list.itemSizeCache.delete(key);
  }, [sessionId, list, itemId]);
}
