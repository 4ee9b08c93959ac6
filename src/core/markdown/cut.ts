// Finds where lexed text can be cut in two: blocks that no later text can change, and a short
// rest that reads the same on its own.
import type { MarkedToken, Token, Tokens } from 'marked';
import {
  type Block,
  type Code,
  codeLines,
  inParts,
  paragraphText,
  type Table,
  toBlock,
  toBlocks,
} from './blocks.ts';
import { lexBlocks, lexInline } from './lex.ts';

/** A block longer than either is cut inside. */
export interface Limits {
  lines: number;
  characters: number;
}

export interface Cut {
  sealed: Block[];
  /** How many nested blocks were cut through, for `joinBlocks`. */
  depth: number;
  /** Lines that open those blocks again, such as a fence or a table's header. */
  reopen: string[];
  /** How many of the last source lines stay open. */
  openLines: number;
}

/** A definition draws nothing, so it can stand in for the sealed start of a list item. */
export const PLACEHOLDER_LABEL = '\u0001';
const PLACEHOLDER = `[${PLACEHOLDER_LABEL}]: #`;

const countLines = (text: string) => text.split('\n').length;

/** Where the open end of `source` starts, given that it ends with `raw` and blank lines. */
function startOf(raw: string, source: string): number | undefined {
  const [whole, end] = [source.trimEnd(), raw.trimEnd()];
  return whole.endsWith(end) ? whole.length - end.length : undefined;
}

function cutFence(token: Tokens.Code, lines: string[], limits: Limits): Cut | undefined {
  const [fence = '', last = ''] = [lines[0], lines.at(-1)];
  if (token.codeBlockStyle === 'indented' || lines.length < 2) return undefined;
  const code = codeLines(token);
  const sealed = () => [{ ...(toBlock(token) as Code), parts: inParts(code) }];

  // What stays open of a very long line must not read as a closing fence.
  const lineEnd = last.length > limits.characters && /[^\s`~][\s`~]*$/u.exec(last)?.[0];
  if (lineEnd) {
    code.push((code.pop() ?? '').slice(0, -lineEnd.length - 1));
    return { sealed: sealed(), depth: 1, reopen: [fence, lineEnd], openLines: 0 };
  }
  const [again] = lexBlocks(`${fence}\n${last}\n`).tokens;
  const isClosed = codeLines(again as Tokens.Code).length === 0;
  if (!isClosed) code.length = Math.min(code.length, lines.length - 2);
  return { sealed: sealed(), depth: 1, reopen: [fence], openLines: 1 };
}

function cutTable(token: Tokens.Table, lines: string[]): Cut | undefined {
  if (token.rows.length < 2) return undefined;
  const sealed = toBlock({ ...token, rows: token.rows.slice(0, -1) }) as Table;
  return { sealed: [sealed], depth: 1, reopen: lines.slice(0, 2), openLines: 1 };
}

/** A letter starts no other block. From the least visible break to the most. */
const PARAGRAPH_BREAKS = [
  /.*\n(?=\p{L})/su,
  /.*[.!?] (?=\p{L})/su,
  /.* (?=\p{L})/su,
  /.+(?=\p{L})/su,
];

function cutParagraph(text: string, limits: Limits): Cut | undefined {
  if (text.length <= limits.characters) return undefined;
  // Emphasis or a link may have begun near the end and not be closed yet.
  const latest = text.length - limits.characters / 8;
  const plainRuns: { start: number; text: string }[] = [];
  let start = 0;
  for (const { type, raw } of lexInline(text)) {
    if (start > latest) break;
    if (type === 'text' || type === 'br') {
      // One more character, since a break looks at what follows it.
      plainRuns.unshift({
        start,
        text: text.slice(start, Math.min(start + raw.length + 1, latest)),
      });
    }
    start += raw.length;
  }
  for (const pattern of PARAGRAPH_BREAKS) {
    for (const run of plainRuns) {
      const length = new RegExp(pattern, 'suy').exec(run.text)?.[0].length;
      if (length === undefined || run.start + length < latest / 2) continue;
      const [first = '', ...others] = text.slice(run.start + length).split('\n');
      const sealed: Block = { type: 'paragraph', parts: [[text.slice(0, run.start + length)]] };
      return { sealed: [sealed], depth: 1, reopen: [first], openLines: others.length };
    }
  }
  return undefined;
}

function cutList(token: Tokens.List, limits: Limits): Cut | undefined {
  const item = token.items.at(-1);
  if (!item) return undefined;
  const withItems = (items: Block[]) => [
    { ...toBlock({ ...token, items: [] }), parts: inParts(items) } as Block,
  ];
  if (token.items.length > 1) {
    const sealed = withItems(toBlocks(token.items.slice(0, -1), 1));
    return { sealed, depth: 1, reopen: [], openLines: countLines(item.raw) };
  }
  const marker = /^ *\S+ {1,4}(?=\S)/.exec(item.raw)?.[0];
  const inner = marker && cutBlocks(item.tokens, item.text, limits);
  if (!inner || inner.sealed.length === 0) return undefined;
  const indented = inner.reopen.map((line) => ' '.repeat(marker.length) + line);
  return {
    sealed: withItems([{ type: 'item', checked: item.checked, parts: inParts(inner.sealed) }]),
    depth: inner.depth + 2,
    reopen: [marker + PLACEHOLDER, '', ...indented],
    openLines: inner.openLines,
  };
}

function cutQuote(token: Tokens.Blockquote, limits: Limits): Cut | undefined {
  const inner = cutBlocks(token.tokens, token.text, limits);
  if (!inner || inner.sealed.length === 0) return undefined;
  return {
    sealed: [{ type: 'quote', parts: inParts(inner.sealed) }],
    depth: inner.depth + 1,
    reopen: inner.reopen.map((line) => `> ${line}`),
    openLines: inner.openLines,
  };
}

function cutInside(token: MarkedToken, limits: Limits): Cut | undefined {
  const lines = token.raw.split('\n', countLines(token.raw.trimEnd()));
  if (lines.length < limits.lines && token.raw.length <= limits.characters) return undefined;
  if (token.type === 'code') return cutFence(token, lines, limits);
  if (token.type === 'table') return cutTable(token, lines);
  if (token.type === 'list') return cutList(token, limits);
  if (token.type === 'blockquote') return cutQuote(token, limits);
  if (token.type !== 'paragraph' && token.type !== 'text') return undefined;
  return cutParagraph(paragraphText(token), limits);
}

/** Seals every block but the last, and the start of that one if it is long. */
export function cutBlocks(tokens: Token[], source: string, limits: Limits): Cut | undefined {
  const index = tokens.findLastIndex((token) => token.type !== 'space');
  const last = tokens[index] as MarkedToken | undefined;
  const start = last && startOf(last.raw, source);
  // The line after a definition may yet turn out to be its title.
  if (!last || start === undefined || tokens[index - 1]?.type === 'def') return undefined;

  const before = toBlocks(tokens.slice(0, index));
  const inside = cutInside(last, limits);
  if (!inside) {
    return { sealed: before, depth: 0, reopen: [], openLines: countLines(source.slice(start)) };
  }
  const blankLines = countLines(source.slice(source.trimEnd().length)) - 1;
  return {
    ...inside,
    sealed: [...before, ...inside.sealed],
    openLines: inside.openLines + blankLines,
  };
}
