import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { timesOf } from './calendar.ts';
import { advance, isOutdated } from './timing.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Days on which clocks change: by an hour, half an hour, two hours, at midnight, by a whole day. */
const CHANGES = [
  ['America/New_York', '2027-03-14', '2027-11-07'],
  ['Europe/Berlin', '2027-03-28', '2027-10-31'],
  ['Australia/Lord_Howe', '2027-04-03', '2027-10-02'],
  ['Pacific/Chatham', '2027-04-03', '2027-09-25'],
  ['America/St_Johns', '2027-03-14', '2027-11-07'],
  ['America/Santiago', '2024-04-07', '2024-09-08'],
  ['Antarctica/Troll', '2027-03-28', '2027-10-31'],
  ['Pacific/Apia', '2011-12-30'],
].flatMap(([timeZone, ...days]) => days.map((day) => ({ timeZone, from: Date.parse(day) - DAY })));

/** What a zone's clocks read at each quarter of an hour, for three days. */
function readings({ timeZone, from }) {
  const format = new Intl.DateTimeFormat('sv', {
    timeZone,
    dateStyle: 'short',
    timeStyle: 'short',
  });
  return Array.from({ length: 3 * 96 }, (_, index) => {
    const at = from + index * 15 * MINUTE;
    return { at, reading: Date.parse(`${format.format(at).replace(' ', 'T')}Z`) };
  });
}

/** The rule, by watching the clock: a run whenever it passes a wanted reading for the first time. */
function expectedTimes([first, ...ticks]: any[], isWanted: (reading: Date) => boolean) {
  let highest = first.reading;
  return ticks.flatMap(({ at, reading }) => {
    let runs = false;
    while (highest < reading) {
      highest += 15 * MINUTE;
      runs ||= isWanted(new Date(highest));
    }
    return runs ? at : [];
  });
}

function expectTimes(change, when, expected: number[], startQuarters: number) {
  const next = timesOf({ when, timeZone: change.timeZone });
  const end = change.from + 3 * DAY - 15 * MINUTE;
  for (const start of [change.from, change.from + startQuarters * 15 * MINUTE + 1]) {
    const times = [];
    for (let at = next(start); at !== null && at <= end; at = next(at)) times.push(at);
    expect(times).toEqual(expected.filter((at) => at > start));
  }
}

const quarter = fc.constantFrom(0, 15, 30, 45);
const nightHour = fc.constantFrom(23, 0, 1, 2, 3, 4);
const start = fc.integer({ min: 90, max: 200 });
const RUNS = { numRuns: 12 };

test.each(CHANGES)(
  'a skipped time runs once, and so does a repeated one: $timeZone',
  async (change) => {
    const ticks = readings(change);
    const [first, last] = [ticks[0], ticks.at(-1)];
    expect(last.reading - last.at, 'the clocks change').not.toBe(first.reading - first.at);
    await fc.assert(
      fc.property(
        fc.uniqueArray(quarter, { minLength: 1 }),
        fc.uniqueArray(nightHour, { minLength: 1 }),
        start,
        (minutes, hours, from) => {
          const isWanted = (reading: Date) =>
            minutes.includes(reading.getUTCMinutes()) && hours.includes(reading.getUTCHours());
          const when = { kind: 'cron', expression: `${minutes.join()} ${hours.join()} * * *` };
          expectTimes(change, when, expectedTimes(ticks, isWanted), from);
        },
      ),
      RUNS,
    );
    const even = (reading: Date) => reading.getTime() % (2 * HOUR) === 0;
    expectTimes(
      change,
      { kind: 'cron', expression: '0 */2 * * *' },
      expectedTimes(ticks, even),
      99,
    );

    await fc.assert(
      fc.property(fc.integer({ min: -12, max: 12 }), (quarters) => {
        const shifted = ticks.findIndex(
          ({ at, reading }) => reading - at !== first.reading - first.at,
        );
        const wanted = ticks[shifted - 1].reading + quarters * 15 * MINUTE;
        const when = { kind: 'once', at: new Date(wanted).toISOString().slice(0, 16) };
        const expected = expectedTimes(ticks, (reading) => reading.getTime() === wanted);
        expect(expected).toHaveLength(1);
        expectTimes(change, when, expected, 0);
      }),
      RUNS,
    );
  },
);

test.each(CHANGES)('an hourly task keeps its pace: $timeZone', async (change) => {
  await fc.assert(
    fc.property(quarter, start, (minute, from) => {
      const expected = readings(change)
        .filter(({ reading }) => new Date(reading).getUTCMinutes() === minute)
        .map(({ at }) => at);
      expectTimes(change, { kind: 'hourly', minute }, expected, from);
    }),
    { numRuns: 6 },
  );
});

test.each([
  [{ kind: 'daily', time: '09:05' }, ['01-02T03:35', '01-03T03:35']],
  [{ kind: 'weekdays', time: '09:05' }, ['01-04T03:35', '01-05T03:35']],
  [{ kind: 'weekly', day: 0, time: '00:00' }, ['01-02T18:30', '01-09T18:30']],
  [{ kind: 'cron', expression: '0\t9  L * *' }, ['01-31T03:30', '02-28T03:30']],
  [{ kind: 'cron', expression: '0 9 5 * SUN' }, ['01-03T03:30', '01-05T03:30']],
  [{ kind: 'cron', expression: '@monthly' }, ['01-31T18:30', '02-28T18:30']],
])('%j comes when it says', (when: any, expected) => {
  const next = timesOf({ when, timeZone: 'Asia/Kolkata' });
  const first = next(Date.parse('2027-01-02T00:00Z'));
  const times = [first, next(first)].map((at) => new Date(at).toISOString().slice(5, 16));
  expect(times).toEqual(expected);
});

test('no time comes twice, and none is lost, however the clock sleeps and slips', async () => {
  const next = timesOf({ when: { kind: 'daily', time: '02:30' }, timeZone: 'Europe/Berlin' });
  const minutes = fc.oneof(
    fc.integer({ min: 0, max: 26 * 60 }),
    fc.integer({ min: 0, max: 12 * 24 * 60 }),
    fc.integer({ min: -23 * 60, max: 0 }),
  );
  await fc.assert(
    fc.property(fc.array(minutes, { maxLength: 12 }), (steps) => {
      let latest = Date.parse('2027-03-20T12:00Z');
      let plan = { nextRunAt: next(latest), plannedAt: latest };
      for (const step of steps) {
        const now = latest + step * MINUTE;
        const result = isOutdated(plan, now) ? advance(plan, next, now) : { plan, due: undefined };
        const missed = next(Math.max(latest, now - 7 * DAY));
        expect(result.due?.dueAt).toBe(missed <= now ? missed : undefined);
        ({ plan } = result);
        latest = Math.max(latest, now);
      }
    }),
    { numRuns: 40 },
  );
});

test('a late run is a catch-up, an old one is given up, and a wrong clock is got over', () => {
  const at = Date.parse('2027-06-01T09:00Z');
  const yearly = timesOf({ when: { kind: 'cron', expression: '0 9 1 6 *' }, timeZone: 'UTC' });
  const plan = { nextRunAt: at, plannedAt: at - 30 * DAY };
  const dueAfter = (ms: number) => advance(plan, yearly, at + ms).due;
  expect(dueAfter(20_000)).toEqual({ cause: 'time', dueAt: at, isTooOld: false });
  expect(dueAfter(6.9 * DAY)).toEqual({ cause: 'catch-up', dueAt: at, isTooOld: false });
  expect(dueAfter(7.1 * DAY)).toEqual({ cause: 'catch-up', dueAt: at, isTooOld: true });

  const corrected = Date.parse('2026-05-01T00:00Z');
  expect(isOutdated(plan, corrected)).toBe(true);
  expect(advance(plan, yearly, corrected)).toEqual({
    plan: { nextRunAt: Date.parse('2026-06-01T09:00Z'), plannedAt: corrected },
    due: undefined,
  });
});
