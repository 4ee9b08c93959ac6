import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import { LIMITS } from '../../../contract/limits.ts';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { useSlot } from '../layout/slot.ts';
import { useLayout } from '../layout/store.ts';
import { useCommands } from '../palette/commands.ts';
import { forRemote } from '../sign-in/role.ts';
import { countOf } from '../tools/text.ts';
import { clearTarget, goToItem } from './target.ts';
import { useMatches } from './use-matches.ts';

/** Kept for the next find, in any session. */
const useQuery = create<string>(() => '');

const FIELD_ID = 'find-field';

interface BarProps {
  sessionId: string;
  onClose: () => void;
}

function Bar({ sessionId, onClose }: BarProps) {
  const typed = useQuery();
  const { query, ids, isComplete, error } = useMatches(sessionId, typed);
  // By id, so that it stays on its item when newer ones arrive. Each step is a new object, so
  // that a step from the only match brings that back into view.
  const [place, setPlace] = useState<{ query: string; id: string }>();
  const current = place?.query === query && ids.includes(place.id) ? place : undefined;
  if (!current && ids[0] !== undefined) setPlace({ query, id: ids[0] });
  const index = ids.indexOf(current?.id ?? '');

  useEffect(() => {
    if (current) void goToItem(sessionId, current.id, [current.query], { everywhere: true });
    else clearTarget();
  }, [sessionId, current]);
  useEffect(() => clearTarget, []);

  function step(by: number): void {
    const id = ids.at((index + by) % ids.length);
    if (id !== undefined) setPlace({ query, id });
  }

  const group = 'Transcript';
  useCommands(
    [
      { id: 'find.next', title: 'Next match', group, keys: 'Mod+G', run: () => step(1) },
      { id: 'find.back', title: 'Previous match', group, keys: 'Mod+Shift+G', run: () => step(-1) },
      { id: 'find.close', title: 'Close find', group, keys: 'Escape', run: onClose },
    ].map(forRemote),
  );

  function onKeyDown(event: KeyboardEvent): void {
    const by = { Enter: event.shiftKey ? -1 : 1, ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (by === undefined || event.nativeEvent.isComposing) return;
    event.preventDefault();
    step(by);
  }

  function status(): string {
    if (typed === '' || error !== undefined) return '';
    if (ids.length === 0) return isComplete && query === typed ? 'No matches' : 'Looking…';
    const hasMore = !isComplete || ids.length >= LIMITS.findHits;
    return `${countOf(index + 1)} of ${countOf(ids.length)}${hasMore ? '+' : ''}`;
  }

  const hasNone = ids.length === 0;
  return (
    <search
      className={cx(
        'absolute top-2 right-3 z-20 w-88 max-w-[calc(100%-1.5rem)] max-md:w-full',
        'animate-rise rounded-lg border border-line-strong bg-raised text-sm shadow-float',
      )}
    >
      <div className="flex items-center py-1 pr-1 pl-3">
        <input
          id={FIELD_ID}
          role="searchbox"
          aria-label="Find in this session"
          placeholder="Find in this session"
          spellCheck={false}
          autoCapitalize="off"
          autoComplete="off"
          value={typed}
          onChange={({ target }) => useQuery.setState(target.value)}
          onKeyDown={onKeyDown}
          className="min-w-0 flex-1 self-stretch outline-none placeholder:text-muted touch:text-[1rem]"
        />
        <output
          title="Messages and steps that have it, from the newest"
          className="px-2 text-xs whitespace-nowrap text-muted tabular-nums"
        >
          {status()}
        </output>
        <IconButton
          data-repeatable
          label="Next match"
          icon={ChevronUp}
          disabled={hasNone}
          onClick={() => step(1)}
        />
        <IconButton
          data-repeatable
          label="Previous match"
          icon={ChevronDown}
          disabled={hasNone}
          onClick={() => step(-1)}
        />
        <IconButton label="Close find" icon={X} onClick={onClose} />
      </div>
      {error !== undefined && (
        <p role="alert" className="border-t border-line px-3 py-2 text-xs text-danger">
          {error}
        </p>
      )}
    </search>
  );
}

/** In place of the browser's own find, which sees only the rows that are drawn. */
export function FindBar({ sessionId }: { sessionId: string }) {
  const [isOpen, setOpen] = useState(false);
  const focusBefore = useRef<Element>(null);

  // There is one find at a time, in the current conversation.
  const { id } = useSlot();
  const isCurrent = useLayout(({ current }) => current === id);
  if (isOpen && !isCurrent) setOpen(false);

  function open(): void {
    if (!isOpen) focusBefore.current = document.activeElement;
    flushSync(() => setOpen(true));
    // After a closing palette has handed the focus back, which it does in a microtask.
    queueMicrotask(() => {
      const field = document.querySelector<HTMLInputElement>(`#${FIELD_ID}`);
      field?.focus();
      field?.select();
    });
  }

  function close(): void {
    setOpen(false);
    if (focusBefore.current instanceof HTMLElement) focusBefore.current.focus();
  }

  useCommands([
    {
      id: 'find',
      title: 'Find in this session',
      group: 'Transcript',
      keys: 'Mod+F',
      forRemote: true,
      run: open,
    },
  ]);
  return isOpen && <Bar sessionId={sessionId} onClose={close} />;
}
