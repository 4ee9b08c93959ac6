import type { FailedTask, Schedule } from '../contract/schedules.ts';
import type { Session } from '../contract/sessions.ts';
import { boardOf } from './board.ts';

export type Inbox = Record<'needsYou' | 'failed' | 'done' | 'working', Session[]>;

export const INBOX_HEADINGS: Record<keyof Inbox, string> = {
  needsYou: 'Needs you',
  failed: 'Failed',
  done: 'Done',
  working: 'Working',
};

export const FAILED_TASKS_HEADING = 'Could not start';

/** A scheduled run that could not start has no session, so the inbox lists its task. */
export const listFailedTasks = (tasks: Pick<Schedule, 'id' | 'name' | 'failure'>[]): FailedTask[] =>
  tasks.flatMap(({ id, name, failure }) => (failure ? { id, name, failure } : []));

/** The board without what is idle. Those that need you are a queue: the longest wait is first. */
export function inboxOf(sessions: readonly Session[]): Inbox {
  const board = boardOf([...sessions]);
  const that = (...states: Session['state'][]) =>
    board.filter(({ state }) => states.includes(state));
  return {
    needsYou: that('needs-you').reverse(),
    failed: that('failed'),
    done: that('done'),
    working: that('working', 'background'),
  };
}
