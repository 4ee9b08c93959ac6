import { type RefObject, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Row } from './layout.ts';

/** The row that has the focus, or last had it. If it leaves the list, its neighbour takes over. */
export function useCursor(rows: Row[], list: RefObject<HTMLElement | null>) {
  const [cursor, setCursor] = useState<{ key: string; index: number }>();
  const wantsFocus = useRef(false);
  const focused = useRef<Element | null>(null);

  const index = useMemo(() => {
    if (!cursor) return undefined;
    const found = rows.findIndex(({ key }) => key === cursor.key);
    return found >= 0 ? found : Math.min(cursor.index, rows.length - 1);
  }, [rows, cursor]);

  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>('[data-row][tabindex="0"]');
    if (wantsFocus.current) row?.focus();
    else if (focused.current?.isConnected === false) {
      focused.current = null;
      if (!document.querySelector(':focus')) row?.focus({ preventScroll: true });
    }
    wantsFocus.current = false;
  }, [rows, cursor, list]);

  function put(at: number): void {
    const key = rows[at]?.key;
    if (key && (key !== cursor?.key || at !== cursor.index)) setCursor({ key, index: at });
  }

  return {
    index,
    onFocus: (at: number, element: Element) => {
      focused.current = element;
      put(at);
    },
    moveTo: (at: number) => {
      wantsFocus.current = at !== index;
      put(at);
    },
  };
}
