// A session's pending timers in words, the same in the web client, the CLI and the conversation.
import type { Timer } from '../contract/sessions.ts';
import { plural } from './format.ts';

/** In the local time zone, with the date unless that is today. */
function formatFireTime(at: number): string {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return date.toLocaleString([], { ...day, hour: 'numeric', minute: '2-digit' });
}

/** Such as "Wakes at 14:30", for the earliest timer. */
export function describeNextWakeup(timers: Timer[]): string {
  const nextFireAt = Math.min(...timers.map((timer) => timer.nextFireAt ?? Infinity));
  return nextFireAt === Infinity ? 'Timer pending' : `Wakes at ${formatFireTime(nextFireAt)}`;
}

export function describeTimer({ prompt, recurring, nextFireAt }: Timer): string {
  const time = nextFireAt === null ? '' : ` at ${formatFireTime(nextFireAt)}`;
  return `${recurring ? 'Recurring timer' : 'Timer'}${time}${prompt && `: ${prompt}`}`;
}

export const formatTimerCount = (timers: Timer[]): string => plural(timers.length, 'pending timer');
