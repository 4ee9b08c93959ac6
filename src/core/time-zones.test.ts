import { expect, test } from 'vitest';
import { listTimeZones } from './time-zones.ts';

test('the list has each zone that Intl supports once, by its current name', () => {
  const timeZones = listTimeZones();
  expect(timeZones).toEqual(expect.arrayContaining(['Asia/Kolkata', 'Europe/Kyiv']));
  expect(timeZones).not.toContain('Europe/Kiev');
  const resolve = (timeZone: string) =>
    new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  expect(timeZones.map(resolve).sort()).toEqual(
    ['UTC', ...Intl.supportedValuesOf('timeZone')].map(resolve).sort(),
  );
});
