import { Fragment, memo, type ReactNode, useMemo } from 'react';
import { useStore } from 'zustand';
import { cx } from '../../ui/cx.ts';
import { hasTouchKeyboard } from '../composer/enter.ts';
import { LOOKS } from '../tools/diff-lines.ts';
import { CommentBox } from './CommentBox.tsx';
import { useCommentsWhere } from './comments.ts';
import { useDiffs } from './diffs.ts';
import { LineText } from './LineText.tsx';
import type { Line } from './lines.ts';
import type { Piece } from './pieces.ts';
import { locate, placeOf } from './review.ts';
import { boundsOf, commentAt, dragTo, onNumberKey, startDrag } from './selection.ts';
import { useLineColours } from './use-line-colours.ts';

type Column = 'both' | 'before' | 'after';

const DEEPEST_INDENT = 12;
/** Generated, so that finding and copying pass it by. */
const NUMBER = 'min-w-11 pr-1 before:content-[attr(data-n)]';

/** A line that wraps goes on below its own start. Tab stops would shift with the indent. */
function hangingIndent(text: string) {
  if (text.includes('\t')) return undefined;
  const indent = Math.min(text.length - text.trimStart().length, DEEPEST_INDENT);
  return { paddingLeft: `${indent}ch`, textIndent: `${-indent}ch` };
}

interface CellProps {
  path: string;
  line: Line;
  index: number;
  column: Column;
  isChosen: boolean;
  isTabStop: boolean;
  children: ReactNode;
}

function Cell({ path, line, index, column, isChosen, isTabStop, children }: CellProps) {
  const diffs = useDiffs();
  const look = LOOKS[line.sign];
  const Tag = look?.as ?? 'div';
  return (
    <div
      className={cx('flex min-w-0 flex-1', look?.row)}
      onPointerEnter={() => dragTo(diffs, path, index)}
    >
      <button
        type="button"
        aria-label={`Comment on ${placeOf([line])}`}
        title="Click to comment, or drag over several lines"
        tabIndex={isTabStop ? 0 : -1}
        data-path={path}
        data-line={index}
        data-column={column}
        onPointerDown={({ pointerType, button, shiftKey }) => {
          if (pointerType === 'mouse' && button === 0 && !shiftKey) startDrag(diffs, path, index);
        }}
        onClick={({ shiftKey }) => commentAt(diffs, path, index, shiftKey || hasTouchKeyboard())}
        onKeyDown={(event) => onNumberKey(diffs, event, path, index)}
        className={cx(
          'flex shrink-0 scroll-my-12 items-start text-right -outline-offset-2 select-none',
          'hover:bg-working hover:text-on-ink',
          isChosen ? 'bg-working-wash text-working' : 'text-muted',
        )}
      >
        {column === 'both' ? (
          <>
            <span
              data-n={line.sign === '+' ? '' : line.before}
              className={cx(NUMBER, '@max-md:hidden')}
            />
            <span
              data-n={line.sign === '-' ? '' : line.after}
              className={cx(NUMBER, '@max-md:hidden')}
            />
            <span data-n={line.number} className={cx(NUMBER, '@md:hidden')} />
          </>
        ) : (
          <span data-n={line[column]} className={NUMBER} />
        )}
      </button>
      <span aria-hidden className={cx('w-5 shrink-0 text-center select-none', look?.sign)}>
        {line.sign}
      </span>
      <Tag
        className="min-w-0 flex-1 pr-2 wrap-anywhere whitespace-pre-wrap no-underline"
        style={hangingIndent(line.text)}
      >
        {children}
      </Tag>
    </div>
  );
}

const located = new WeakMap<Line[], { lines: Line[]; first: number | undefined }>();

/** Searching a long file once is enough for all of its pieces. */
function firstLineOf(quote: Line[], lines: Line[]): number | undefined {
  if (located.get(quote)?.lines !== lines)
    located.set(quote, { lines, first: locate(lines, quote) });
  return located.get(quote)?.first;
}

interface Props {
  path: string;
  piece: Extract<Piece, { kind: 'rows' }>;
}

/** A few rows of a diff, with the comments that end on them. */
export const Rows = memo(function Rows({ path, piece: { rows, lines, partners } }: Props) {
  const { store, sessionId } = useDiffs();
  const indexes = useMemo(
    () => [...new Set(rows.flat())].filter((index) => index !== undefined).sort((a, b) => a - b),
    [rows],
  );
  const colours = useLineColours(path, lines, indexes);
  const selection = useStore(store, (state) =>
    state.selection?.path === path ? state.selection : undefined,
  );
  const comments = useCommentsWhere((each) => each.sessionId === sessionId && each.path === path);
  const placed = comments.flatMap((comment) => {
    const first = firstLineOf(comment.quote, lines);
    return first === undefined ? [] : { comment, first, last: first + comment.quote.length - 1 };
  });
  const chosen = placed.map(({ first, last }): [number, number] => [first, last]);
  if (selection) chosen.push(boundsOf(selection));

  function drawCell(index: number | undefined, column: Column, isTabStop: boolean) {
    const line = lines[index ?? -1];
    if (!line || index === undefined) return <div key={column} className="flex-1 bg-sunken" />;
    const isChosen = chosen.some(([first, last]) => first <= index && index <= last);
    const partner = lines[partners.get(index) ?? -1];
    return (
      <Cell key={column} {...{ path, line, index, column, isChosen, isTabStop }}>
        <LineText line={line} partner={partner} colours={colours.get(index)} />
      </Cell>
    );
  }

  return rows.map((row, at) => (
    <Fragment key={at}>
      <div className="flex font-mono text-xs/5 [tab-size:4] touch:leading-6">
        {row.map((index, side) =>
          drawCell(index, row.length === 1 ? 'both' : side ? 'after' : 'before', at === 0),
        )}
      </div>
      {placed
        .filter(({ last }) => row.includes(last))
        .map(({ comment, first, last }) => (
          <div key={comment.id} className="border-y border-line bg-sunken p-2">
            <CommentBox comment={comment} lines={lines.slice(first, last + 1)} isInDiff />
          </div>
        ))}
    </Fragment>
  ));
});
