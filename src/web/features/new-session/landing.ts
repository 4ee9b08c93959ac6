import { useRoute } from '../../route.ts';
import { useSessions } from '../sessions/store.ts';

const LOOKING_MS = 1000;

const landing = useRoute.getState();

/**
 * The page opens on a new session, but whoever has others often came for one of those. They should
 * not wait on a `claude` that they never use, so `start` runs only once they point at the pane, or
 * have stayed a moment away from the sidebar. Returns the function that calls it off.
 */
export function onceUserStays(start: () => void): (() => void) | undefined {
  if (useRoute.getState() !== landing || useSessions.getState().byId.size === 0) {
    start();
    return undefined;
  }
  const waiting = new AbortController();
  const timer = setInterval(() => {
    if (!document.querySelector('nav:hover')) go();
  }, LOOKING_MS);
  waiting.signal.addEventListener('abort', () => clearInterval(timer));
  function go(): void {
    waiting.abort();
    start();
  }
  document.querySelector('main')?.addEventListener('pointermove', go, { signal: waiting.signal });
  return () => waiting.abort();
}
