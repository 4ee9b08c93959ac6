import { fold } from '../../../core/search-text.ts';

/** More than a screen can show. A single letter can match a million times. */
const MOST_RANGES = 2000;

const literal = (character: string) => character.replace(/[$()*+.?[\\\]^{|}]/, '\\$&');

/** The start and end of each of `words` in `text`, whatever the case and accents. */
export function placesOf(words: string[], text: string): [number, number][] {
  const patterns = words
    .filter((word) => word !== '')
    // An accent can be a character of its own, after its letter.
    .map((word) =>
      Array.from(fold(word.normalize('NFC')), (each) => `${literal(each)}[\\u0300-\\u036f]*`),
    )
    .sort((a, b) => b.length - a.length);
  if (patterns.length === 0) return [];
  const anyWord = new RegExp(patterns.map((parts) => parts.join('')).join('|'), 'gu');
  const places: [number, number][] = [];
  for (const { index, 0: match } of fold(text).matchAll(anyWord)) {
    if (places.push([index, index + match.length]) === MOST_RANGES) break;
  }
  return places;
}

/** An item's own text: not that of its steps, nor what only a screen reader gets. */
function textNodesOf(item: Element): Text[] {
  const walker = document.createTreeWalker(
    item,
    NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT,
    (node) => {
      if (!(node instanceof Element)) return NodeFilter.FILTER_ACCEPT;
      const isOthers = node.matches('[data-item], .sr-only');
      return isOthers ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
    },
  );
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes;
}

/** Where an item's element shows `words`. A match can span elements, as in coloured code. */
export function rangesOf(words: string[], item: Element): Range[] {
  if (words.length === 0) return [];
  const nodes = textNodesOf(item);
  let index = 0;
  let passed = 0;
  // Places only rise, so the nodes are gone through once.
  function pointAt(place: number, slack: 0 | 1): [Node, number] {
    for (let node = nodes[index]; node; node = nodes[++index]) {
      if (place < passed + node.length + slack) return [node, place - passed];
      passed += node.length;
    }
    return [item, item.childNodes.length];
  }
  return placesOf(words, nodes.map(({ data }) => data).join('')).map(([start, end]) => {
    const range = new Range();
    range.setStart(...pointAt(start, 0));
    range.setEnd(...pointAt(end, 1));
    return range;
  });
}
