// Built as a file of its own, so that a hub with no timed task loads neither croner nor Intl.
import { Cron } from 'croner';
import type { Timing, When } from '../../contract/schedules.ts';
import { DAY_MS, messageOf } from '../../core/format.ts';

/** The first time after the given one, or null if none comes. */
export type NextTime = (after: number) => number | null;

/** What a zone's clocks read at an instant, as the instant at which those of UTC read the same. */
type Clock = (at: number) => number;

function clockOf(timeZone: string): Clock {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    throw new Error(`"${timeZone}" is not a time zone. Name one such as Europe/Paris or UTC.`);
  }
  return (at) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(at)) ?? [];
    return at + (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  };
}

/** When the clocks first show a reading, or jump past it. */
function firstReached(clock: Clock, reading: number): number {
  const underOffsetOf = (at: number) => reading - (clock(at) - at);
  let [late, early] = [underOffsetOf(reading - DAY_MS), underOffsetOf(reading + DAY_MS)];
  const exact = [late, early].find((at) => clock(at) === reading);
  if (exact !== undefined) return exact;
  while (late - early > 1) {
    const middle = Math.floor((early + late) / 2);
    if (clock(middle) < reading) early = middle;
    else late = middle;
  }
  return late;
}

function expressionOf(when: Exclude<When, { kind: 'manual' | 'once' }>): string {
  if (when.kind === 'cron') return when.expression.split(/\s+/).join(' ');
  if (when.kind === 'hourly') return `${when.minute} * * * *`;
  const [hour, minute] = when.time.split(':').map(Number);
  const days = when.kind === 'weekly' ? when.day : { daily: '*', weekdays: '1-5' }[when.kind];
  return `${minute} ${hour} * * ${days}`;
}

function matcher(expression: string, zone: { timezone: string } | { utcOffset: 0 }): NextTime {
  if (!/^(@\w+|(\S+ ){4}\S+)$/.test(expression)) {
    throw new Error('A cron expression has five fields: minute, hour, day, month and weekday.');
  }
  try {
    const cron = new Cron(expression, { ...zone, mode: '5-part', sloppyRanges: true });
    return (after) => cron.nextRun(new Date(after))?.getTime() ?? null;
  } catch (error) {
    const cause = messageOf(error).replace(/^CronPattern: /, '');
    throw new Error(`"${expression}" is not a cron expression. ${cause}`, { cause: error });
  }
}

function onlyAt(text: string, clock: Clock): NextTime {
  const reading = Date.parse(`${text}Z`);
  // `Date` takes 30 February for a day in March.
  if (Number.isNaN(reading) || !new Date(reading).toISOString().startsWith(text)) {
    throw new Error(`The calendar has no ${text.replace('T', ' ')}.`);
  }
  const at = firstReached(clock, reading);
  return (after) => (at > after ? at : null);
}

/**
 * What runs every hour goes on at its pace when the clocks change. Any other time runs once: the
 * first time round if it is repeated, and at the change if it is skipped.
 */
export function timesOf({ when, timeZone }: Timing): NextTime {
  const clock = clockOf(timeZone);
  if (when.kind === 'manual') return () => null;
  if (when.kind === 'once') return onlyAt(when.at, clock);
  const expression = expressionOf(when);
  if (/^(@hourly$|\S+ \* )/i.test(expression)) return matcher(expression, { timezone: timeZone });

  // Given the zone, croner would drop or double times of "0 */2 * * *", so it only matches readings.
  const nextReading = matcher(expression, { utcOffset: 0 });
  return (after) => {
    let reading = nextReading(clock(after));
    while (reading !== null && firstReached(clock, reading) <= after)
      reading = nextReading(reading);
    return reading === null ? null : firstReached(clock, reading);
  };
}
