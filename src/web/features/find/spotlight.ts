// Marks matches in the log and scrolls to the target. Highlights leave the text's nodes alone.
import type { Target } from './target.ts';
import { rangesOf } from './text-ranges.ts';

/** Rows above the target are measured as they come into view, and move it meanwhile. */
const STEADY_FRAMES = 12;
const MOST_FRAMES = 180;
/** Of the viewport: what is nearer to its top or bottom is not comfortably in view. */
const EDGE = 0.12;
const RESTING_PLACE = 0.3;

const READER_EVENTS = ['wheel', 'pointerdown', 'keydown'];

const elementOf = (log: Element, { itemId }: Target) =>
  log.querySelector(`[data-item="${CSS.escape(itemId)}"]`);

function scrollWithin(box: Element, place: Range | Element): boolean {
  const { overflowX, overflowY } = getComputedStyle(box);
  const [frame, rect] = [box.getBoundingClientRect(), place.getBoundingClientRect()];
  const { scrollTop, scrollLeft } = box;
  const depth = (rect.top - frame.top) / frame.height;
  if (overflowY === 'auto' && (depth < EDGE || depth > 1 - 2 * EDGE)) {
    box.scrollTop += (depth - RESTING_PLACE) * frame.height;
  }
  if (overflowX === 'auto' && (rect.left < frame.left || rect.right > frame.right)) {
    box.scrollLeft += rect.left - frame.left - RESTING_PLACE * frame.width;
  }
  return box.scrollTop !== scrollTop || box.scrollLeft !== scrollLeft;
}

/** Scrolls the log, and any box in it such as a tool's output. Says whether anything moved. */
function scrollTo(log: Element, item: Element, matches: Range[]): boolean {
  // A step's one line is cut short, so the same words in its detail are the better place.
  const match =
    matches.find(({ startContainer }) => !startContainer.parentElement?.closest('button')) ??
    matches[0];
  let moved = false;
  let box = (match?.startContainer ?? item).parentElement;
  for (; box && log.contains(box); box = box.parentElement) {
    moved = scrollWithin(box, match ?? item) || moved;
  }
  return moved;
}

/**
 * Brings the target into view, and keeps it there until it rests or the reader takes over.
 * Returns the function that ends it.
 */
export function spotlight(log: HTMLElement, target: Target): () => void {
  const done = new AbortController();
  let matches: Range[] = [];
  let isStale = true;
  let steadyFrames = 0;
  let framesLeft = MOST_FRAMES;
  let frame: number | undefined;

  function mark(item: Element | null): void {
    matches = item ? rangesOf(target.words, item) : [];
    const others = target.everywhere ? [...log.querySelectorAll('[data-item]')] : [];
    const all = new Highlight();
    for (const other of others.filter((each) => each !== item)) {
      for (const range of rangesOf(target.words, other)) all.add(range);
    }
    CSS.highlights.set('match', all);
    CSS.highlights.set('current-match', new Highlight(...matches));
    isStale = false;
  }

  function step(): void {
    frame = undefined;
    const item = elementOf(log, target);
    if (isStale) mark(item);
    if (framesLeft-- <= 0) return;
    steadyFrames = !item || scrollTo(log, item, matches) ? 0 : steadyFrames + 1;
    if (steadyFrames < STEADY_FRAMES) frame = requestAnimationFrame(step);
    else framesLeft = 0;
  }

  const observer = new MutationObserver((changes) => {
    isStale = true;
    // A long message is drawn part by part, and the match may be yet to come.
    const item = elementOf(log, target);
    if (changes.some((change) => item?.contains(change.target))) steadyFrames = 0;
    frame ??= requestAnimationFrame(step);
  });
  observer.observe(log, { subtree: true, childList: true, characterData: true });
  for (const type of READER_EVENTS) {
    log.addEventListener(type, () => (framesLeft = 0), { signal: done.signal, passive: true });
  }
  frame = requestAnimationFrame(step);

  return () => {
    done.abort();
    observer.disconnect();
    if (frame !== undefined) cancelAnimationFrame(frame);
    CSS.highlights.delete('match');
    CSS.highlights.delete('current-match');
  };
}
