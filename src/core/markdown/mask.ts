// Where CommonMark would alter what an answer means, the lexer is given placeholders in its place.
// They are Unicode noncharacters, which are reserved for such internal use and lex as letters.
import type { Token } from 'marked';

const MARKUP = '*_~\\[]';
const FIRST_PLACEHOLDER = 0xfdd0;
/** Stands for no character. Between punctuation and a delimiter, it makes the delimiter flanking. */
const SPACER = String.fromCharCode(FIRST_PLACEHOLDER + MARKUP.length);
const PLACEHOLDERS = /[\ufdd0-\ufdd6]/g;

const joinPatterns = (patterns: RegExp[]) =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'gu');

/** Spans are at most 2,000 characters, so that unclosed ones take linear time. */
const VERBATIM = joinPatterns([
  // TeX. A price or a shell variable has no closing `$` that ends a word.
  /\$\$[^$`]{1,2000}\$\$/,
  /(?<![\w$\\])\$(?![\s*])(?:(?!\*\*|\]\()[^$`\n]){1,2000}(?<![\s\\])\$(?![\w$({])/,
  /(?<!\\)\\\((?:(?!\\\()[^`\n]){1,2000}?\\\)/,
  /(?<!\\)\\\[\s(?:(?!\\\[)[^`]){1,2000}?\\\]/,
  // Products and powers: a*b, x**2.
  /(?<=[A-Za-z\d)])(?:\*(?=[A-Za-z\d(])|\*\*(?=\d))/,
  // Globs after a directory.
  /(?<=\/)(?:\*\*(?=\/)|\*(?=\/|\.\w))/,
  // Python's special names, such as __init__.
  /\b__[a-z\d]+__\b/,
  // Only two tildes strike text out: HEAD~1, ~5 ms.
  /(?<![~\\])~(?!~)/,
]);

const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const DELIMITER_RUN = /\*+|~~/g;
const FULL_WIDTH = /[\u3001-\u303f\uff01-\uff65]/;
let unspacedLetter: RegExp | undefined;

/** CommonMark requires a space outside a delimiter that has punctuation inside, and these scripts use none. */
function needsSpacer(inside = '', outside = ''): boolean {
  if (inside < '\x80' && outside < '\x80') return false;
  if (!/(?!\\)[\p{P}\p{S}]/u.test(inside) || !/[\p{L}\p{N}\p{M}]/u.test(outside)) return false;
  // Compiled on first use, since the script classes take milliseconds.
  unspacedLetter ??= new RegExp(UNSPACED, 'u');
  return FULL_WIDTH.test(inside) || unspacedLetter.test(outside);
}

function toPlaceholder(character: string): string {
  const index = MARKUP.indexOf(character);
  return index < 0 ? character : String.fromCharCode(FIRST_PLACEHOLDER + index);
}

/** Returns `source` unchanged if it holds a placeholder itself, which could not be restored. */
export function maskInline(source: string): string {
  if (source.search(PLACEHOLDERS) >= 0) return source;
  return source
    .replace(VERBATIM, (span) => Array.from(span, toPlaceholder).join(''))
    .replace(DELIMITER_RUN, (run: string, offset: number, text: string) => {
      const [before, after] = [text[offset - 1], text[offset + run.length]];
      if (needsSpacer(before, after)) return SPACER + run;
      return needsSpacer(after, before) ? run + SPACER : run;
    });
}

const unmaskText = (text: string) =>
  text.replace(PLACEHOLDERS, (found) => MARKUP[found.charCodeAt(0) - FIRST_PLACEHOLDER] ?? '');

export function unmaskTokens(tokens: Token[]): Token[] {
  return tokens.map((token) => {
    const fields = Object.entries(token).map(([name, value]: [string, unknown]) => {
      if (name === 'tokens') return [name, unmaskTokens(value as Token[])];
      return [name, typeof value === 'string' ? unmaskText(value) : value];
    });
    return Object.fromEntries(fields) as Token;
  });
}
