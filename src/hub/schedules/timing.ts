import { LIMITS } from '../../contract/limits.ts';
import type { Timing } from '../../contract/schedules.ts';
import { DAY_MS, messageOf } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';
import { importBundle } from '../../node/paths.ts';
import type * as Calendar from './calendar.ts';

/** A run that is later than this counts as a catch-up. */
const GRACE_MS = 90_000;

export const loadCalendar = () => importBundle<typeof Calendar>('calendar');

/** Up to `count` times from now on. Refuses a timing that is wrong, or that never comes. */
export async function upcoming(timing: Timing, count: number): Promise<number[]> {
  const { timesOf } = await loadCalendar();
  const times: number[] = [];
  try {
    const next = timesOf(timing);
    for (let at = next(Date.now()); at !== null && times.length < count; at = next(at)) {
      times.push(at);
    }
  } catch (error) {
    throw badRequest(messageOf(error));
  }
  if (times.length > 0 || timing.when.kind === 'manual') return times;
  throw badRequest(
    timing.when.kind === 'once'
      ? `That time has passed in ${timing.timeZone}.`
      : 'No day in the calendar fits that cron expression.',
  );
}

/** A task's next time, and what the clock read when that was worked out. */
export interface Plan {
  nextRunAt: number | null;
  plannedAt: number;
}

/**
 * A clock that is set back a little changes nothing, so no time comes twice. One set back by more
 * than a day was wrong before, and so is the plan that was made by it.
 */
export const isOutdated = ({ nextRunAt, plannedAt }: Plan, now: number): boolean =>
  nextRunAt !== null && (nextRunAt <= now || now < plannedAt - DAY_MS);

export interface Due {
  cause: 'time' | 'catch-up';
  dueAt: number;
  isTooOld: boolean;
}

/** The one run that stands for all the times that have come, and the plan from there on. */
export function advance(plan: Plan, next: Calendar.NextTime, now: number) {
  const { nextRunAt: first } = plan;
  const following: Plan = { nextRunAt: next(now), plannedAt: now };
  if (first === null || first > now) return { plan: following, due: undefined };
  const horizon = now - LIMITS.catchUpDays * DAY_MS;
  const recent = first > horizon ? first : (next(horizon) ?? Infinity);
  const isTooOld = recent > now;
  const cause = now - first <= GRACE_MS ? 'time' : 'catch-up';
  const due: Due = { cause, dueAt: isTooOld ? first : recent, isTooOld };
  return { plan: following, due };
}
