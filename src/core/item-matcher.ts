import type { Item } from '../contract/items.ts';
import { toPlainText } from './markdown/plain-text.ts';
import { fold } from './search-text.ts';
import { isWrittenByAgent } from './sender.ts';

/** Link targets, then the characters of inline markup. */
const MARKUP = /\]\((?:[^()]|\([^()]*\)){0,2000}\)|\]\[[^\][]{0,200}\]|[*_~`\\[\]<>!]/g;

const normalizeText = (text: string) => fold(text.normalize('NFC'));

/** Returns the test for finding within a session: any part of anything that an item shows. */
export function itemMatcher(query: string): (item: Item) => boolean {
  const needle = normalizeText(query);
  const strippedNeedle = needle.replace(MARKUP, '');
  const containsQuery = (value: unknown): boolean => {
    if (typeof value === 'string') return normalizeText(value).includes(needle);
    return typeof value === 'object' && value !== null && Object.values(value).some(containsQuery);
  };
  // Lexing is slow, so it only confirms a match that is found with the markup stripped.
  const displaysQuery = (markdown: string) =>
    normalizeText(markdown.replace(MARKUP, '')).includes(strippedNeedle) &&
    containsQuery(toPlainText(markdown));

  return ({ kind, text, tool, from }) => {
    if (kind === 'turn') return false;
    if (containsQuery([text, tool?.input, tool?.output])) return true;
    const isMarkdown = kind === 'assistant' || kind === 'thinking' || isWrittenByAgent(from);
    return isMarkdown && displaysQuery(text);
  };
}
