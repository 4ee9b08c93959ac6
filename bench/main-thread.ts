import type { Page } from 'playwright-core';

/** In milliseconds. `cpu` leaves out the time for which other processes had the core. */
export interface Task {
  start: number;
  wall: number;
  cpu: number;
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

export const total = (tasks: Task[], time: 'wall' | 'cpu') =>
  tasks.reduce((sum, task) => sum + task[time], 0);

export const longest = (tasks: Task[], time: 'wall' | 'cpu') =>
  tasks.reduce((most, task) => Math.max(most, task[time]), 0);

/** Every task that the page's main thread runs during `work`, from Chromium's own trace. */
export async function traceMainThread(page: Page, work: () => Promise<void>): Promise<Task[]> {
  const browser = page.context().browser();
  if (!browser) throw new Error('The page has no browser');
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await work();
  const events: TraceEvent[] = JSON.parse((await browser.stopTracing()).toString()).traceEvents;

  const tasksOf = ({ pid, tid }: TraceEvent): Task[] =>
    events
      .filter((event) => event.name === 'RunTask' && event.pid === pid && event.tid === tid)
      .map(({ ts, dur = 0, tdur = 0 }) => ({
        start: ts / 1000,
        wall: dur / 1000,
        cpu: tdur / 1000,
      }));
  // Any other renderer is a spare one, and idle.
  const [tasks] = events
    .filter((event) => event.name === 'thread_name' && event.args?.name === 'CrRendererMain')
    .map(tasksOf)
    .sort((a, b) => total(b, 'cpu') - total(a, 'cpu'));
  if (!tasks?.length) throw new Error("The trace has no task of the page's main thread");
  return tasks;
}
