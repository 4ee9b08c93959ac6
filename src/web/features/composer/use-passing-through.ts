import { type RefObject, useEffect, useRef } from 'react';

/**
 * Whether Shift+Tab brought the focus to `box` and nothing else has happened since.
 * Someone who walks backwards through the page must get past it, not change the mode.
 */
export function usePassingThrough(box: RefObject<HTMLElement | null>): RefObject<boolean> {
  const isPassing = useRef(false);
  useEffect(() => {
    const stop = new AbortController();
    const options = { capture: true, signal: stop.signal };
    function onKeyDown({ key, shiftKey, target }: KeyboardEvent): void {
      if (key === 'Shift') return;
      const goesBack = key === 'Tab' && shiftKey;
      isPassing.current = goesBack && (target !== box.current || isPassing.current);
    }
    window.addEventListener('keydown', onKeyDown, options);
    window.addEventListener('pointerdown', () => (isPassing.current = false), options);
    return () => stop.abort();
  }, [box]);
  return isPassing;
}
