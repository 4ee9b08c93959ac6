import {
  defaultRangeExtractor,
  elementScroll,
  type Range,
  useVirtualizer,
} from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import {
  type ReactNode,
  useCallback,
  useDeferredValue,
  useEffect,
  useLayoutEffect,
  useRef,
} from 'react';
import { useShallow } from 'zustand/shallow';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { useUnsent } from '../composer/use-unsent.ts';
import { showLiveEnd } from '../conversation/store.ts';
import { clearTarget } from '../find/target.ts';
import { useCommands } from '../palette/commands.ts';
import { Edge } from './Edge.tsx';
import type { Row } from './fold.ts';
import { RowView } from './RowView.tsx';
import { useFollowing } from './use-following.ts';
import { useForgetting } from './use-forgetting.ts';
import { useReveal } from './use-reveal.ts';

const OVERSCAN = 6;
/** Rows above the screen that are never forgotten: far more than make earlier ones load. */
const KEPT_ABOVE = 5 * OVERSCAN;
const ROOM_FOR_EARLIER = 40;

function likelyHeight(row: Row | undefined): number {
  if (row?.type !== 'item') return 28;
  if (row.item.kind === 'user') return 70;
  return row.item.kind === 'assistant' ? 36 + Math.floor(row.item.text.length / 80) * 24 : 28;
}

const isTurn = (row: Row | undefined) => row?.type === 'item' && row.item.kind === 'turn';

function rangeWith(range: Range, index: number): number[] {
  const near = defaultRangeExtractor(range);
  return index < 0 || near.includes(index) ? near : [...near, index].sort((a, b) => a - b);
}

interface Props {
  sessionId: string;
  rows: Row[];
  before: string | null;
  /** Absent when the rows reach the live end. */
  after?: string | null;
  /** After the last row of all. */
  children: ReactNode;
}

export function Log({ sessionId, rows, before, after, children }: Props) {
  const end = useRef<HTMLDivElement>(null);
  const hasLiveEnd = after === undefined;
  const { attach, scroller, following, keepUp, goToEnd, onScroll, letGo } =
    useFollowing(hasLiveEnd);
  const targetIndex = useReveal(rows, scroller, letGo);
  // The same array while only text changes, or the list would be laid out anew for each delta.
  const keys = useShallow((all: Row[]) => all.map((row) => row.key))(rows);
  const totalHeight = useRef(0);

  // oxlint-disable-next-line react/incompatible-library -- nothing here memoises what it returns
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: scroller,
    getItemKey: useCallback((index: number) => keys[index] ?? index, [keys]),
    estimateSize: (index) => likelyHeight(rows[index]),
    initialOffset: () => rows.reduce((sum, row) => sum + likelyHeight(row), 0),
    // The first paint waits only for what it shows.
    overscan: useDeferredValue(OVERSCAN, 1),
    rangeExtractor: useCallback((range: Range) => rangeWith(range, targetIndex), [targetIndex]),
    paddingStart: before === null ? 8 : ROOM_FOR_EARLIER,
    // It holds the reader's row in place when pages load; `useFollowing` does the following.
    anchorTo: 'end',
    scrollEndThreshold: Number.NEGATIVE_INFINITY,
    // Its corrections can start from an old offset, and would pass for the reader leaving the end.
    scrollToFn(...scroll) {
      elementScroll(...scroll);
      keepUp();
    },
    // Longer than a step of streaming, or each step would redraw the log twice more.
    isScrollingResetDelay: 250,
    directDomUpdates: true,
    directDomUpdatesMode: 'position',
    onChange(changed) {
      if (changed.getTotalSize() === totalHeight.current) return;
      totalHeight.current = changed.getTotalSize();
      keepUp();
    },
  });

  useLayoutEffect(keepUp, [keepUp, keys]);
  useEffect(() => {
    const observer = new ResizeObserver(keepUp);
    for (const element of [scroller(), end.current]) if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [scroller, keepUp]);
  const goToLatest = useCallback(() => {
    clearTarget();
    showLiveEnd(sessionId);
    goToEnd();
  }, [sessionId, goToEnd]);
  const justSent = useUnsent(sessionId).at(-1)?.id;
  useEffect(() => {
    if (justSent) goToLatest();
  }, [justSent, goToLatest]);
  useCommands([
    {
      id: 'view.latest',
      title: 'Jump to latest',
      group: 'Transcript',
      forRemote: true,
      run: goToLatest,
    },
  ]);

  const shown = list.getVirtualItems();
  const { startIndex = 0, endIndex = rows.length } = list.range ?? {};
  useForgetting(
    sessionId,
    list,
    following && targetIndex < 0 ? rows[startIndex - KEPT_ABOVE] : undefined,
  );
  return (
    <div className="relative min-h-0 flex-1">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- it listens only */}
      <div
        ref={attach}
        role="log"
        aria-label="Conversation"
        // Rows that scroll into being are not news.
        aria-live={following ? 'polite' : 'off'}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
        tabIndex={0}
        className={cx(
          // With a background of its own, it scrolls without being painted again.
          'absolute inset-0 overflow-x-hidden overflow-y-auto bg-canvas px-4 -outline-offset-2',
          following && '[overflow-anchor:none]',
        )}
        onScrollCapture={({ target }) => target === scroller() && onScroll()}
        onWheel={({ deltaY }) => deltaY < 0 && following && letGo()}
        // What the user opens stays under the pointer.
        onClickCapture={({ target }) => (target as Element).closest('[aria-expanded]') && letGo()}
      >
        <div ref={list.containerRef} className="relative mx-auto max-w-reading">
          {before !== null && (
            <Edge
              sessionId={sessionId}
              side="earlier"
              cursor={before}
              near={startIndex <= OVERSCAN}
            />
          )}
          {shown.map(({ index, key }) => (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              data-ends-turn={isTurn(rows[index + 1]) || undefined}
              className="absolute inset-x-0"
            >
              {rows[index] && <RowView row={rows[index]} />}
            </div>
          ))}
        </div>
        <div ref={end} className="mx-auto max-w-reading pb-3">
          {hasLiveEnd && children}
          {after && (
            <Edge
              sessionId={sessionId}
              side="later"
              cursor={after}
              near={endIndex >= rows.length - 1 - OVERSCAN}
            />
          )}
        </div>
      </div>
      {!following && (
        <Button
          size="sm"
          aria-label="Jump to latest"
          className="absolute bottom-2 left-1/2 z-20 -translate-x-1/2 rounded-full! shadow-float"
          onClick={goToLatest}
        >
          <ArrowDown aria-hidden size={13} />
          Latest
        </Button>
      )}
    </div>
  );
}
