import { formatAge, formatTokens } from '../../../core/format.ts';
import type { Measure, Total } from './totals.ts';

const DOLLARS = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });

/** To the cent, so that a column lines up. A sum of unpriced tokens is never shown as free. */
export function costText({ cost, tokens, unpriced }: Total): string {
  if (unpriced > 0 && unpriced === tokens) return 'No known price';
  const amount = cost > 0 && cost < 0.005 ? '<$0.01' : DOLLARS.format(cost);
  return unpriced > 0 ? `${amount}+` : amount;
}

export const figureText = (total: Total, measure: Measure) =>
  measure === 'cost' ? costText(total) : formatTokens(total.tokens);

const DAY = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** From YYYY-MM-DD. */
export const dayText = (day: string) => DAY.format(Date.parse(day));

export function agoText(at: number, now: number): string {
  const age = formatAge(at, now);
  return age === 'now' ? 'just now' : `${age} ago`;
}
