import { useLayoutEffect, useState } from 'react';

/** How close to the end, in pixels, counts as at it. */
const AT_END = 8;
/** For how long after a key or a touch the view moves at the reader's wish. */
const HANDLING_MS = 1000;

function follow(onChange: (following: boolean) => void) {
  let element: HTMLElement | null = null;
  let following = true;
  let lastTop = 0;
  let lastRange = 0;
  let handledAt = -Infinity;
  let hasLiveEnd = true;

  function set(value: boolean): void {
    following = value && hasLiveEnd;
    onChange(following);
  }

  const range = () => (element ? element.scrollHeight - element.clientHeight : 0);
  const isAtEnd = () => range() - (element?.scrollTop ?? 0) <= AT_END;

  /** Call it whenever the content or the viewport has changed size. */
  function keepUp(): void {
    if (!element || !following) return;
    element.scrollTop = element.scrollHeight;
    lastTop = element.scrollTop;
    lastRange = range();
  }

  function goToEnd(): void {
    // Already there, it will keep up with the next frame, and need not lay the page out for it now.
    if (following) return;
    hasLiveEnd = true;
    set(true);
    keepUp();
  }

  /** The browser moves the view up when the range shrinks, and says so after it has grown again. */
  function wasPushed(moved: number): boolean {
    const isUntouched = performance.now() - handledAt > HANDLING_MS;
    return isUntouched && range() !== lastRange && -moved < (element?.clientHeight ?? 0);
  }

  /** Content that grows leaves the end too, so only a move upwards lets go. */
  function onScroll(): void {
    const top = element?.scrollTop ?? 0;
    const moved = top - lastTop;
    lastTop = top;
    if (moved < 0 && !isAtEnd()) {
      if (following && wasPushed(moved)) keepUp();
      else set(false);
    }
    if (moved > 0 && isAtEnd()) set(true);
  }

  /** For a moment, and for good if the view has left the end by then. */
  function letGo(): void {
    following = false;
    // Sizes are reported after a frame's callbacks, so they are known in the second.
    requestAnimationFrame(() => requestAnimationFrame(() => set(following || isAtEnd())));
  }

  function setLiveEnd(value: boolean): void {
    hasLiveEnd = value;
    if (!value) set(false);
  }

  function noteHandling(): void {
    handledAt = performance.now();
  }

  function attach(scroller: HTMLElement | null): void {
    element = scroller;
    for (const type of ['keydown', 'pointerdown', 'touchmove', 'wheel']) {
      scroller?.addEventListener(type, noteHandling, { passive: true });
    }
  }

  return { attach, scroller: () => element, keepUp, goToEnd, onScroll, letGo, setLiveEnd };
}

/** Keeps the element that gets `attach` as its ref at its end, until the user leaves it. */
export function useFollowing(hasLiveEnd: boolean) {
  const [following, setFollowing] = useState(true);
  const [actions] = useState(() => follow(setFollowing));
  // The end of an earlier stretch is nothing to follow: that would load page after page.
  useLayoutEffect(() => actions.setLiveEnd(hasLiveEnd), [actions, hasLiveEnd]);
  return { following, ...actions };
}
