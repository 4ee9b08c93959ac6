import { useEffect, useMemo, useState } from 'react';
import type { ColouredLine } from '../markdown/highlight/colouring.ts';
import { languageNamed } from '../markdown/highlight/languages.ts';
import { useColours } from '../markdown/highlight/use-colours.ts';
import { shownText } from './LineText.tsx';
import { gapAt, type Line } from './lines.ts';

/** The grammar first reads this many lines above, to learn whether it is in a comment or string. */
const LEAD_IN = 48;
/** What only flashes by in a fast scroll is not worth the worker's time. */
const SETTLE_MS = 60;
/** The worker leaves longer lines plain. */
const LONGEST_LINE = 1000;

/** The lines of one side, with those that lead up to them. None if `own` has none of them. */
function sideOf(lines: Line[], indexes: number[], own: string[], other: string): number[] {
  const isOnSide = (index: number) => lines[index]?.sign !== other;
  if (!indexes.some((index) => own.includes(lines[index]?.sign ?? ''))) return [];
  const side = indexes.filter(isOnSide);
  const above: number[] = [];
  for (let at = side[0] ?? 0; at > 0 && above.length < LEAD_IN && !gapAt(lines, at, 0); at--) {
    if (isOnSide(at - 1)) above.unshift(at - 1);
  }
  return [...above, ...side];
}

function useSide(name: string, lines: Line[], side: number[]): [number, ColouredLine][] {
  const parts = useMemo(
    () => [side.map((index) => shownText(lines[index]?.text ?? '', LONGEST_LINE + 1))],
    [lines, side],
  );
  const [colours = []] = useColours(languageNamed(name), parts, false);
  return colours.map((line, at) => [side[at] ?? -1, line]);
}

/** Colours for the lines at `indexes`, which ascend. They lag, so compare each one's text. */
export function useLineColours(path: string, lines: Line[], indexes: number[]) {
  const [isSettled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);

  const name = isSettled ? (path.split(/[./]/).at(-1) ?? '') : '';
  const before = useMemo(() => sideOf(lines, indexes, ['-'], '+'), [lines, indexes]);
  const after = useMemo(() => sideOf(lines, indexes, ['+', ' '], '-'), [lines, indexes]);
  return new Map([...useSide(name, lines, before), ...useSide(name, lines, after)]);
}
