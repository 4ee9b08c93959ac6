import { median } from '../report.ts';

export interface Point {
  minute: number;
  value: number;
}

/** Caches and bounded buffers fill during this share of the run. */
const WARM_UP = 1 / 3;
const WINDOW = 1 / 6;

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** By least squares. */
function slopeOf(points: Point[]): number {
  const middle = mean(points.map(({ minute }) => minute));
  const together = mean(points.map(({ minute, value }) => (minute - middle) * value));
  return together / mean(points.map(({ minute }) => (minute - middle) ** 2));
}

/** The medians of the first window after the warm-up and of the last, and the slope from there on. */
export function trendOf(points: Point[], minutes: number) {
  const warm = points.filter(({ minute }) => minute >= minutes * WARM_UP);
  const levelFrom = (share: number) =>
    median(
      warm
        .filter(({ minute }) => minute >= minutes * share && minute < minutes * (share + WINDOW))
        .map(({ value }) => value),
    );
  return { early: levelFrom(WARM_UP), late: levelFrom(1 - WINDOW), perHour: slopeOf(warm) * 60 };
}
