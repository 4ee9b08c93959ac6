// Scheduled tasks in words, the same in the page and the CLI.
import type { Run, Schedule, Timing, When } from '../contract/schedules.ts';
import type { Session } from '../contract/sessions.ts';
import { getWorkStatus } from './session-state.ts';
import { getLocalTimeZone, normalizeTimeZone } from './time-zones.ts';

export const WEEKDAYS = [
  'Sunday',
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
];

function describeWhen(when: When): string {
  if (when.kind === 'manual') return 'Manual';
  if (when.kind === 'once') return `Once, ${when.at.replace('T', ' at ')}`;
  if (when.kind === 'hourly') return `Hourly at :${String(when.minute).padStart(2, '0')}`;
  if (when.kind === 'cron') return `Cron ${when.expression}`;
  if (when.kind === 'weekly') return `${WEEKDAYS[when.day]}s at ${when.time}`;
  return `${when.kind === 'daily' ? 'Daily' : 'Weekdays'} at ${when.time}`;
}

export const describeTiming = ({ when, timeZone }: Timing): string =>
  describeWhen(when) + (when.kind === 'manual' ? '' : ` (${normalizeTimeZone(timeZone)})`);

/** All that starts a task by itself. Names the time zone unless it is the reader's own. */
export function describeTriggers(task: Schedule): string {
  const { when, timeZone, api, github } = task;
  const isLocal = normalizeTimeZone(timeZone) === getLocalTimeZone();
  const time = when.kind !== 'manual' && (isLocal ? describeWhen(when) : describeTiming(task));
  return [time, api && 'API', github && 'GitHub'].filter(Boolean).join(', ') || 'Manual';
}

/** Such as "Mon 4 Jan, 09:00 CET", on the clocks of a task's zone. */
export function formatTime(at: number, timeZone: string): string {
  const isThisYear = new Date(at).getFullYear() === new Date().getFullYear();
  return new Date(at).toLocaleString('en-GB', {
    timeZone,
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: isThisYear ? undefined : 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });
}

const CAUSES = { time: 'On schedule', manual: 'Run now', api: 'API call' };

export function describeCause({ cause, dueAt, event, at }: Run, timeZone: string): string {
  if (cause === 'catch-up') return `Catch-up for ${formatTime(dueAt ?? at, timeZone)}`;
  return cause === 'github' ? `GitHub ${event}` : CAUSES[cause];
}

const STATUSES = {
  waiting: 'Waiting',
  starting: 'Starting',
  started: 'Started',
  skipped: 'Skipped',
  failed: 'Could not start',
};

export const describeStatus = ({ status, count }: Run): string =>
  count > 1 ? `${STATUSES[status]} ${count} times` : STATUSES[status];

/** A post shares its project's conversation with other work, so it has no outcome of its own. */
export const getRunStatus = ({ role, state, outcome }: Session) =>
  role === 'project' ? 'posted' : getWorkStatus(state, outcome);

/** Event filters as people type them. "*" is no filter at all. */
export function splitEvents(text: string): string[] {
  const events = text.split(/[\s,]+/).filter(Boolean);
  return events.includes('*') ? [] : events;
}
