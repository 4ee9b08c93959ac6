// Markdown that grows at its end, read at linear cost. The text is sealed window by window, and
// the windows depend on the text alone, so every way of chunking it gives the same document.
import { cut as startOfText } from '../format.ts';
import { type Block, joinBlocks, type Parts, toBlocks } from './blocks.ts';
import { cutBlocks, type Limits, PLACEHOLDER_LABEL } from './cut.ts';
import { type Links, lexBlocks } from './lex.ts';

export interface MarkdownDocument {
  parts: Parts<Block>;
  /** Keeps its identity until a definition is added. */
  links: Links;
}

export interface MarkdownStream extends MarkdownDocument {
  /** How many blocks at the end of `parts` are continued by `open`. */
  depth: number;
  /** What the last cut left. */
  open: string;
  /** What came since, too short to fill a window. */
  waiting: string;
  afterCarriageReturn: boolean;
  limits: Limits;
}

/** A block that offers no place to cut, such as raw HTML, is ended by force at this length. */
export const LONGEST_OPEN = 32_000;

export function startStream(limits: Limits = { lines: 32, characters: 8000 }): MarkdownStream {
  const empty = { parts: [], links: {}, open: '', waiting: '' };
  return { ...empty, depth: 0, afterCarriageReturn: false, limits };
}

/** The first definition of a label wins. */
function withLinks(known: Links, found: Links): Links {
  const fresh = Object.entries(found).filter(
    ([label]) => label !== PLACEHOLDER_LABEL && !Object.hasOwn(known, label),
  );
  return fresh.length === 0 ? known : { ...known, ...Object.fromEntries(fresh) };
}

/** The next window, once it is there in full. It ends with a line, unless that is very long. */
function nextWindow({ open, waiting, limits }: MarkdownStream): string | undefined {
  const most = waiting.slice(0, limits.characters + 1);
  let end = 0;
  // At least as much new text as old, or a block that cannot be cut would be read too often.
  for (let lines = 0; lines < limits.lines || end < open.length; lines++) {
    const next = most.indexOf('\n', end) + 1;
    if (next === 0 && waiting.length <= limits.characters + 1) return undefined;
    if (next === 0) {
      const piece = startOfText(waiting, limits.characters + 1);
      return most.slice(0, end) || piece.trimEnd() || piece;
    }
    end = next;
  }
  return most.slice(0, end);
}

function seal(stream: MarkdownStream, window: string): MarkdownStream {
  const source = stream.open + window;
  const waiting = stream.waiting.slice(window.length);
  const { tokens, links } = lexBlocks(source);
  const sealing = (blocks: Block[], depth: number, open: string, found: Links) => ({
    ...stream,
    parts: joinBlocks(stream.parts, blocks, stream.depth),
    links: withLinks(stream.links, found),
    depth,
    open,
    waiting,
  });

  const cut = cutBlocks(tokens, source, stream.limits);
  if (cut) {
    const lines = source.split('\n');
    const open = [...cut.reopen, ...lines.slice(lines.length - cut.openLines)].join('\n');
    // With only definitions before the cut, what was being continued still is.
    const depth = cut.sealed.length > 0 ? cut.depth : stream.depth;
    if (open.length <= LONGEST_OPEN)
      return sealing(cut.sealed, depth, open, sealedLinks(links, open));
  }
  if (source.length > LONGEST_OPEN) return sealing(toBlocks(tokens), 0, '', links);
  return { ...stream, open: source, waiting };
}

/** A definition that is still open may yet gain a title, or turn out to be none. */
function sealedLinks(links: Links, open: string): Links {
  if (!open.includes(']:')) return links;
  const stillOpen = lexBlocks(open).links;
  return Object.fromEntries(
    Object.entries(links).filter(([label, link]) => stillOpen[label]?.href !== link.href),
  );
}

export function appendText(stream: MarkdownStream, text: string): MarkdownStream {
  if (text === '') return stream;
  const fresh = stream.afterCarriageReturn ? text.replace(/^\n/, '') : text;
  let next: MarkdownStream = {
    ...stream,
    waiting: stream.waiting + fresh.replace(/\r\n?/g, '\n'),
    afterCarriageReturn: text.endsWith('\r'),
  };
  for (let window = nextWindow(next); window; window = nextWindow(next)) next = seal(next, window);
  return next;
}

/** The sealed blocks, and the open end as it reads so far. */
export function documentOf(stream: MarkdownStream): MarkdownDocument {
  const { tokens, links } = lexBlocks(stream.open + stream.waiting);
  return {
    parts: joinBlocks(stream.parts, toBlocks(tokens), stream.depth),
    links: withLinks(stream.links, links),
  };
}
