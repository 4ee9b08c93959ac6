import { INSTALL_MOD } from '../mods.ts';
import type { Swap } from './reports.ts';
import { HIDDEN, SHORTEST_HIDDEN } from './swaps.ts';

/** Fields that hold what was said. Ids, states and kinds must stay as they are. */
const SPOKEN = new Set([
  'text',
  'input',
  'output',
  'lines',
  'title',
  'reason',
  'failure',
  'activity',
  'description',
  'question',
  'condition',
  'summary',
]);
/** A shorter text is hidden only where it stands as a word. */
const DISTINCTIVE = 8;
/** Titles, summaries and previews are cut at no less than this. */
const MAY_BE_CUT = 70;

const isWordy = (character: string | undefined) => /\w/.test(character ?? '');
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * A request to install a mod or to use Ropewalk's tools reaches beyond the session, which could
 * otherwise "hide" the very thing that it asks for.
 */
export const isShownExactly = ({ tool }: { tool?: unknown }) =>
  tool === INSTALL_MOD || (typeof tool === 'string' && tool.startsWith('mcp__ropewalk__'));

export interface MaskMatch {
  index: number;
  hidden: string;
  shown: string;
}

/** Replaces hidden text wherever it occurs. */
export class Mask {
  /** By how they start, the longest first. */
  readonly #swaps = new Map<string, Swap[]>();
  readonly #starts: RegExp;

  constructor(swaps: Swap[]) {
    for (const swap of swaps.toSorted(([a], [b]) => b.length - a.length)) {
      const start = swap[0].slice(0, SHORTEST_HIDDEN);
      this.#swaps.set(start, [...(this.#swaps.get(start) ?? []), swap]);
    }
    this.#starts = new RegExp([...this.#swaps.keys()].map(escaped).join('|') || '(?!)', 'g');
  }

  text(text: string): string {
    let masked = '';
    let end = 0;
    for (const { index, hidden, shown } of this.findMatches(text)) {
      masked += text.slice(end, index) + shown;
      end = index + hidden.length;
    }
    return masked + text.slice(end);
  }

  /** The occurrences of hidden text in `text`, in order. */
  findMatches(text: string): MaskMatch[] {
    const matches: MaskMatch[] = [];
    this.#starts.lastIndex = 0;
    for (let match = this.#starts.exec(text); match; match = this.#starts.exec(text)) {
      const { index } = match;
      const swap = this.#swapAt(text, index);
      if (swap) matches.push({ index, hidden: swap[0], shown: swap[1] });
      this.#starts.lastIndex = index + (swap?.[0].length ?? 1);
    }
    return matches;
  }

  /** For a part of a longer text, which may begin in the middle of something hidden. */
  rest(text: string): string {
    const start = text.slice(0, SHORTEST_HIDDEN);
    for (const [hidden] of [...this.#swaps.values()].flat()) {
      const tail = hidden.slice(hidden.indexOf(start, 1));
      const isTail = tail.length >= SHORTEST_HIDDEN && text.startsWith(tail);
      if (isTail) return HIDDEN + this.text(text.slice(tail.length));
    }
    return this.text(text);
  }

  /** A copy, with every text masked that is or lies in a spoken field. */
  value<T>(value: T, isSpoken = typeof value === 'string'): T {
    if (typeof value === 'string') return (isSpoken ? this.text(value) : value) as T;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((each) => this.value(each, isSpoken)) as T;
    if (!isSpoken && isShownExactly(value)) return value;
    const fields = Object.entries(value).map(([key, each]) => [
      key,
      this.value(each, isSpoken || SPOKEN.has(key)),
    ]);
    const copy = Object.fromEntries(fields);
    // Or a shorter output would look as if there were more of it.
    if ('outputLength' in value && 'output' in value && !isSpoken) {
      copy.outputLength += copy.output.length - String(value.output).length;
    }
    return copy;
  }

  #swapAt(text: string, index: number): Swap | undefined {
    const swaps = this.#swaps.get(text.slice(index, index + SHORTEST_HIDDEN)) ?? [];
    const isWord = (length: number) => !isWordy(text[index - 1]) && !isWordy(text[index + length]);
    const whole = swaps.find(
      ([hidden]) =>
        text.startsWith(hidden, index) && (hidden.length >= DISTINCTIVE || isWord(hidden.length)),
    );
    if (whole || text.length < MAY_BE_CUT) return whole;
    const end = text.slice(index, text.endsWith('…') ? -1 : undefined);
    const cutOff = end.length >= DISTINCTIVE && swaps.find(([hidden]) => hidden.startsWith(end));
    return cutOff ? [end, cutOff[1]] : undefined;
  }
}
