import type { MarkedToken, Token, Tokens } from 'marked';
import { DEEPEST } from './lex.ts';

/**
 * Children in short runs. A full run never changes, so a long table, list or code block is
 * redrawn only at its end.
 */
export type Parts<Child> = Child[][];

/** Text is kept as Markdown source: `lexInline` reads it when it is drawn. */
export type Block =
  | { type: 'heading'; depth: number; text: string }
  | { type: 'rule' }
  /** Raw HTML, or something too deeply nested to read. */
  | { type: 'literal'; text: string }
  /** In one piece, unless it runs to many thousands of characters. */
  | { type: 'paragraph'; parts: Parts<string> }
  | Code
  | Table
  | List
  | ListItem
  | { type: 'quote'; parts: Parts<Block> };

/** Each line has its newline, but for the pieces of a very long one. */
export type Code = { type: 'code'; language: string; parts: Parts<string> };

export type Table = {
  type: 'table';
  align: Tokens.Table['align'];
  header: string[];
  parts: Parts<string[]>;
};

/** `start` is null for bullets. */
export type List = { type: 'list'; start: number | null; parts: Parts<Block> };

export type ListItem = { type: 'item'; checked: boolean | undefined; parts: Parts<Block> };

export const PART_SIZE = 32;
/** Blocks are taller than lines, rows and items, and a part is drawn and painted as a whole. */
export const FLOW_PART_SIZE = 16;
const LONG_TEXT = 2000;

function isFull(part: unknown[]): boolean {
  const last = part.at(-1);
  if (typeof last === 'string') return part.length >= PART_SIZE || last.length > LONG_TEXT;
  const isFlow = !Array.isArray(last) && (last as Block | undefined)?.type !== 'item';
  return part.length >= (isFlow ? FLOW_PART_SIZE : PART_SIZE);
}

/** The full parts keep their identity. */
export function withChildren<Child>(parts: Parts<Child>, children: Child[]): Parts<Child> {
  if (children.length === 0) return parts;
  const last = parts.at(-1);
  let open = last && !isFull(last) ? [...last] : [];
  const result = open.length > 0 ? parts.slice(0, -1) : [...parts];
  for (const child of children) {
    if (isFull(open)) {
      result.push(open);
      open = [];
    }
    open.push(child);
  }
  result.push(open);
  return result;
}

export const inParts = <Child>(children: Child[]): Parts<Child> => withChildren([], children);

/** Appends `blocks`. The first continues the last block of `parts`, `depth` levels down. */
export function joinBlocks(parts: Parts<Block>, blocks: Block[], depth: number): Parts<Block> {
  const lastPart = parts.at(-1) ?? [];
  const left = lastPart.at(-1);
  const [right, ...others] = blocks;
  if (depth === 0 || !left || left.type !== right?.type || !('parts' in left)) {
    return withChildren(parts, blocks);
  }
  // Blocks of one type have children of one type, and only blocks are continued further down.
  const children = (right as { parts: Parts<Block> }).parts.flat();
  const joined = { ...left, parts: joinBlocks(left.parts as Parts<Block>, children, depth - 1) };
  return withChildren(parts.with(-1, lastPart.with(-1, joined as Block)), others);
}

export function codeLines({ text }: Tokens.Code): string[] {
  if (text === '') return [];
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => `${line}\n`);
}

/** In a loose list, marked leaves a task's box in its text. */
export function paragraphText(token: Tokens.Paragraph | Tokens.Text): string {
  const first = token.tokens?.[0];
  return first?.type === 'checkbox' ? token.text.slice(first.raw.length) : token.text;
}

const cellTexts = (cells: Tokens.TableCell[]) => cells.map((cell) => cell.text);

export function toBlock(token: MarkedToken, depth = 0): Block | undefined {
  const inside = (tokens: Token[]) => inParts(toBlocks(tokens, depth + 1));
  if (depth > DEEPEST) return { type: 'literal', text: token.raw };
  switch (token.type) {
    case 'heading':
      return { type: 'heading', depth: token.depth, text: token.text };
    case 'hr':
      return { type: 'rule' };
    case 'html':
      return { type: 'literal', text: token.text.trimEnd() };
    case 'paragraph':
    case 'text':
      return { type: 'paragraph', parts: [[paragraphText(token)]] };
    case 'code': {
      const language = /\S+/.exec(token.lang ?? '')?.[0] ?? '';
      return { type: 'code', language, parts: inParts(codeLines(token)) };
    }
    case 'table': {
      const parts = inParts(token.rows.map(cellTexts));
      return { type: 'table', align: token.align, header: cellTexts(token.header), parts };
    }
    case 'list': {
      const start = token.ordered ? Number(token.start) : null;
      return { type: 'list', start, parts: inside(token.items) };
    }
    case 'list_item':
      return { type: 'item', checked: token.checked, parts: inside(token.tokens) };
    case 'blockquote':
      return { type: 'quote', parts: inside(token.tokens) };
    default:
      return undefined;
  }
}

export function toBlocks(tokens: Token[], depth = 0): Block[] {
  return tokens.flatMap((token) => toBlock(token as MarkedToken, depth) ?? []);
}
