// An edit starts from masked text, and must not send the placeholders in place of what they hide.
import type { Mask, MaskMatch } from './mask.ts';

/** `original` as alternating plain and hidden segments. A plain one has `hidden === shown`. */
function splitSegments(original: string, matches: MaskMatch[]) {
  const segments: Omit<MaskMatch, 'index'>[] = [];
  const addPlain = (text: string) => segments.push({ hidden: text, shown: text });
  let end = 0;
  for (const match of matches) {
    addPlain(original.slice(end, match.index));
    segments.push(match);
    end = match.index + match.hidden.length;
  }
  addPlain(original.slice(end));
  return segments;
}

/**
 * Puts the hidden text of `original` back into `edited`, an edit of its masked form. Undefined if a
 * placeholder in the changed range could stand for more than one text.
 */
export function unmaskEdit(mask: Mask, original: string, edited: string): string | undefined {
  const segments = splitSegments(original, mask.findMatches(original));
  let [prefix, changed, suffix] = ['', edited, ''];
  for (let first = segments[0]; first && changed.startsWith(first.shown); first = segments[0]) {
    prefix += first.hidden;
    changed = changed.slice(first.shown.length);
    segments.shift();
  }
  for (let last = segments.at(-1); last && changed.endsWith(last.shown); last = segments.at(-1)) {
    suffix = last.hidden + suffix;
    changed = changed.slice(0, changed.length - last.shown.length);
    segments.pop();
  }

  const hiddenSegments = segments.filter(({ hidden, shown }) => hidden !== shown);
  for (const [placeholder, group] of Map.groupBy(hiddenSegments, ({ shown }) => shown)) {
    // An empty placeholder has no position in the changed range.
    if (placeholder === '') return undefined;
    const parts = changed.split(placeholder);
    const [hidden = '', another] = new Set(group.map((segment) => segment.hidden));
    const isAmbiguous = another !== undefined || parts.length > group.length + 1;
    if (parts.length > 1 && isAmbiguous) return undefined;
    changed = parts.join(hidden);
  }
  return prefix + changed + suffix;
}
