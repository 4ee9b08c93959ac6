import { options } from './options.ts';

let state = options.seed >>> 0;

/** mulberry32: uniform in [0, 1). */
export function random() {
  state = (state + 0x6d2b79f5) >>> 0;
  let t = Math.imul(state ^ (state >>> 15), state | 1);
  t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
  return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
}

export const int = (min, max) => min + Math.floor(random() * (max - min + 1));
export const pick = (list) => list[int(0, list.length - 1)];
/** Picks early entries far more often than late ones. */
export const pickSkewed = (list, power) => list[Math.floor(random() ** power * list.length)];
export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
export const chars = (alphabet, n) => times(n, () => pick(alphabet)).join('');
const hex = (n) => chars('0123456789abcdef', n);
export const base62 = (n) =>
  chars('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789', n);
export const uuid = () => `${hex(8)}-${hex(4)}-4${hex(3)}-${pick('89ab')}${hex(3)}-${hex(12)}`;

/** Log-normal integer in [1, max]. */
export function longTail(median, sigma, max) {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Math.min(max, Math.max(1, Math.round(median * Math.exp(sigma * normal))));
}
