import { Lexer, type Links, type MarkedToken, type Token, type TokensList } from 'marked';
import { maskInline, unmaskTokens } from './mask.ts';

export type { Links };

// A line break in an answer is meant as one.
export const OPTIONS = { gfm: true, breaks: true };

/** No block is drawn further in. */
export const DEEPEST = 24;
/** Marked reads on from each bare address to the next space, so many in one word take quadratic time. */
const MOST_ADDRESS_WORK = 500_000;

const literal = (text: string): MarkedToken[] => [
  { type: 'html', raw: text, text, pre: false, block: true },
];

/** Each level reads all that is inside it again. */
class ShallowLexer extends Lexer {
  #depth = 0;

  override blockTokens(source: string, tokens: Token[] = [], isClipped?: boolean): TokensList {
    if (this.#depth++ > DEEPEST + 1) tokens.push(...literal(source));
    else super.blockTokens(source, tokens, isClipped);
    this.#depth--;
    return tokens as TokensList;
  }
}

const isTangled = (word: string) =>
  word.length * word.split(/www\.|:\/\//).length > MOST_ADDRESS_WORK;

/** Marked recurses, and overflows the stack on thousands of nested brackets. */
function orLiteral(source: string, lex: () => Token[]): MarkedToken[] {
  try {
    return lex() as MarkedToken[];
  } catch {
    return literal(source);
  }
}

/** The block structure alone, and the link definitions in it. */
export function lexBlocks(source: string): { tokens: MarkedToken[]; links: Links } {
  const lexer = new ShallowLexer({ ...OPTIONS });
  const tokens = orLiteral(source, () => lexer.blockTokens(source, lexer.tokens));
  return { tokens, links: lexer.tokens.links };
}

export function lexInline(source: string, links?: Links): MarkedToken[] {
  if (source.split(/\s/).some(isTangled)) return literal(source);
  const lexer = new Lexer({ ...OPTIONS });
  Object.assign(lexer.tokens.links, links);
  const masked = maskInline(source);
  return orLiteral(source, () => {
    const tokens = lexer.inlineTokens(masked);
    return masked === source ? tokens : unmaskTokens(tokens);
  });
}
