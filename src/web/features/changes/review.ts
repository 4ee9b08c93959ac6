// Comments on lines: where each belongs in a diff, and the message that they make.
import type { Scope } from '../../../contract/changes.ts';
import { cut } from '../../../core/format.ts';
import type { Line } from './lines.ts';

export interface Comment {
  id: string;
  sessionId: string;
  path: string;
  /** The lines as they were when it was written. */
  quote: Line[];
  text: string;
  /** Of the diff that it was written on. Unset in one that an earlier release stored. */
  scope?: Scope;
  /** Set for sending, if its line numbers could not be brought up to date. */
  isOutdated?: boolean;
}

export const MOST_QUOTED_LINES = 200;
const QUOTED_CHARACTERS = 500;

/** Without the marks that a file has by how it was saved. */
export const bareText = (text: string) => text.replace(/^\uFEFF|\r$/g, '');

function quotedText({ text }: Line): string {
  const bare = bareText(text);
  return bare.length > QUOTED_CHARACTERS ? `${cut(bare, QUOTED_CHARACTERS - 1)}…` : bare;
}

export const quoteOf = (lines: Line[]): Line[] =>
  lines.map((line) => ({ ...line, text: quotedText(line) }));

/** The index at which the quoted lines now begin: the nearest place where they all still are. */
export function locate(lines: Line[], quote: Line[]): number | undefined {
  const isSame = (line: Line | undefined, quoted: Line) =>
    line && (line.sign === '-') === (quoted.sign === '-') && quotedText(line) === quoted.text;
  let nearest: { index: number; distance: number } | undefined;
  for (const [index, line] of lines.entries()) {
    const distance = Math.abs((line.number ?? 0) - (quote[0]?.number ?? 0));
    if (nearest && nearest.distance <= distance) continue;
    if (quote.every((quoted, at) => isSame(lines[index + at], quoted))) {
      nearest = { index, distance };
    }
  }
  return nearest?.index;
}

/** `quote` with the numbers that its lines have in `diff`, or else in the file's whole `content`. */
export function renumberQuote(quote: Line[], diff: Line[], content: Line[]): Line[] | undefined {
  const index = locate(diff, quote);
  if (index !== undefined) return quoteOf(diff.slice(index, index + quote.length));
  const kept = quote.filter((line) => line.sign !== '-');
  const start = kept[0] && content[locate(content, kept) ?? -1];
  if (!start) return undefined;
  const shift = start.after - (kept[0]?.after ?? 0);
  return quote.map((line) => {
    const after = line.after + shift;
    return { ...line, after, number: line.sign === '-' ? line.number : after };
  });
}

/** As in "lines 3-5" or "removed line 7". */
export function placeOf(quote: Line[]): string {
  const kept = quote.filter((line) => line.sign !== '-');
  const named = kept.length > 0 ? kept : quote;
  const [first, last] = [named[0]?.number, named.at(-1)?.number];
  const place = first === last ? `line ${first}` : `lines ${first}-${last}`;
  return kept.length > 0 ? place : `removed ${place}`;
}

export function inReadingOrder(comments: Comment[]): Comment[] {
  const startOf = ({ quote }: Comment) => quote[0]?.after ?? 0;
  return comments.toSorted((a, b) => a.path.localeCompare(b.path) || startOf(a) - startOf(b));
}

/** Backticks enough to enclose a text, whatever it holds. */
function fenceFor(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function reviewMessage(comments: Comment[]): string {
  const sections = inReadingOrder(comments).map(({ path, quote, text, isOutdated }) => {
    const lines = quote.map((line) => line.sign + line.text).join('\n');
    const [tick, fence] = [fenceFor(path, 1), fenceFor(lines, 3)];
    const remark = isOutdated ? ' when I wrote this (the file may have changed since)' : '';
    return `${tick}${path}${tick}, ${placeOf(quote)}${remark}:\n${fence}diff\n${lines}\n${fence}\n${text.trim()}`;
  });
  return ['Please address my comments on the changes.', ...sections].join('\n\n');
}
