import type { MarkedToken, Token } from 'marked';
import type { Block } from './blocks.ts';
import { type Links, lexInline } from './lex.ts';
import { appendText, documentOf, startStream } from './stream.ts';

function getInlineText(tokens: Token[]): string {
  const texts = (tokens as MarkedToken[]).map((token) => {
    if ('tokens' in token && token.tokens) return getInlineText(token.tokens);
    return token.type === 'codespan' || token.type === 'escape' ? token.text : token.raw;
  });
  return texts.join('');
}

function listBlockTexts(block: Block, links: Links): string[] {
  const toText = (source: string) => getInlineText(lexInline(source, links));
  switch (block.type) {
    case 'rule':
      return [];
    case 'literal':
      return [block.text];
    case 'heading':
      return [toText(block.text)];
    case 'code':
      return [block.parts.flat().join('')];
    case 'paragraph':
      return [block.parts.flat().map(toText).join('')];
    case 'table':
      return [...block.header, ...block.parts.flat(2)].map(toText);
    default:
      return block.parts.flat().flatMap((child) => listBlockTexts(child, links));
  }
}

/** The text that `markdown` displays, with each block on a line of its own. */
export function toPlainText(markdown: string): string {
  const { parts, links } = documentOf(appendText(startStream(), markdown));
  return parts
    .flat()
    .flatMap((block) => listBlockTexts(block, links))
    .join('\n');
}
