import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LOCAL_HOST } from '../../contract/choices.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { NewTask, Task, TaskChange, Timing } from '../../contract/schedules.ts';
import type { Session } from '../../contract/sessions.ts';
import { parseGoalCommand } from '../../core/goal/command.ts';
import { given } from '../../core/json.ts';
import { getLocalTimeZone } from '../../core/time-zones.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { Turns } from '../../node/turns.ts';
import type { Wakeup } from '../../node/wakeup.ts';
import type { Hub } from '../hub.ts';
import { NamedStore } from '../named-store.ts';
import { trustedFolder } from '../sessions/trusted-folder.ts';
import { isOpen, isTriggered, Runs } from './runs.ts';
import { LOOK_EVERY_MS, Starter } from './starter.ts';
import type { StoredTask, Tasks } from './tasks.ts';
import { advance, type Due, isOutdated, loadCalendar, type Plan, upcoming } from './timing.ts';

export const PAUSED = 'The task was paused.';

const DEFAULTS = {
  when: { kind: 'manual' },
  host: LOCAL_HOST,
  cwd: '',
  model: null,
  effort: null,
  mode: null,
  worktree: false,
  goal: null,
} as const;

async function planFor(timing: Timing, paused: boolean): Promise<Plan> {
  const [next = null] = await upcoming(timing, 1);
  return { nextRunAt: paused ? null : next, plannedAt: Date.now() };
}

/** Keeps the tasks, and records a run when a task's time comes. */
export class Scheduler {
  /** A task has, or one of its runs. */
  readonly changed: Wakeup;
  readonly tasks: Tasks;
  readonly runs: Runs;
  readonly starter: Starter;
  readonly #hub: Hub;
  /** An edit waits for the host, and what it checked before that must still hold after. */
  readonly #edits = new Turns();
  #timer: NodeJS.Timeout | undefined;

  constructor(hub: Hub) {
    this.#hub = hub;
    this.tasks = new NamedStore(hub.store.db, 'schedules', 'scheduled task');
    this.changed = this.tasks.changed;
    this.runs = new Runs(hub.store.db, this.changed);
    this.starter = new Starter(hub, this.tasks, this.runs, this.changed);
    for (const { id } of this.tasks.all()) void this.starter.serve(id);
    this.#watchClock();
  }

  create({ commandId: id = randomUUID(), paused = false, trust, ...wanted }: NewTask) {
    return this.#edit(async () => {
      const known = this.tasks.get(id);
      if (known) return known;
      if (this.tasks.all().length >= LIMITS.schedules) {
        throw badRequest(`There can be at most ${LIMITS.schedules} scheduled tasks.`);
      }
      const timeZone = wanted.timeZone ?? getLocalTimeZone();
      const task = {
        ...DEFAULTS,
        ...given(wanted),
        ...this.#placeIn(wanted.project),
        timeZone,
        id,
      };
      if (!task.cwd) throw badRequest('Give the task a folder, or a project to post into.');
      const plan = await planFor(task, paused);
      const cwd = await this.#admit(task, trust);
      const unused = { lastSessionId: null, tokenHash: null, webhook: null };
      return this.tasks.put({ ...task, ...plan, ...unused, cwd, paused });
    });
  }

  update(ref: string, { trust, ...wanted }: TaskChange) {
    return this.#edit(async () => {
      const before = this.tasks.find(ref);
      const { project = before.project } = wanted;
      const change = { ...wanted, ...this.#placeIn(project) };
      const task = { ...before, ...given(change) };
      const isRetimed =
        task.timeZone !== before.timeZone || !isDeepStrictEqual(task.when, before.when);
      const plan = isRetimed ? await planFor(task, task.paused) : {};
      const cwd = await this.#admit(task, trust);
      return this.tasks.change(task.id, { ...given(change), ...plan, cwd });
    });
  }

  pause(ref: string) {
    return this.#edit(async () => {
      const { id } = this.tasks.find(ref);
      const waiting = this.runs.open(id).filter(({ status }) => status === 'waiting');
      return this.tasks.change(id, { paused: true, nextRunAt: null }, () => {
        for (const run of waiting) this.runs.skip(id, run.id, PAUSED);
      });
    });
  }

  resume(ref: string) {
    return this.#edit(async () => {
      const task = this.tasks.find(ref);
      if (!task.paused) return task;
      const next = (await loadCalendar()).timesOf(task);
      const now = Date.now();
      return this.tasks.change(task.id, { paused: false, nextRunAt: next(now), plannedAt: now });
    });
  }

  remove(ref: string) {
    return this.#edit(async () => this.tasks.remove(this.tasks.find(ref).id));
  }

  async runNow(ref: string, id: string = randomUUID()): Promise<Session> {
    // Refused here while the host is away, so that no click takes effect at some later time.
    await this.#hub.route({ host: this.tasks.find(ref).host });
    const task = this.tasks.find(ref);
    if (!this.runs.get(id)) this.runs.add(task.id, { id, cause: 'manual' });
    void this.starter.serve(task.id);
    let run = this.runs.get(id);
    for (; run && isOpen(run); run = this.runs.get(id)) await this.changed.next();
    if (run?.sessionId) return this.#hub.session(run.sessionId);
    throw conflict(`"${task.name}" did not start. ${run?.reason ?? 'It was deleted.'}`);
  }

  #edit<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#edits.take(work).finally(() => this.#watchClock());
  }

  /** Asks now what nobody will be there to answer at a run. Returns the folder's true path. */
  async #admit(task: Task & { id: string }, trust: boolean | undefined): Promise<string> {
    this.tasks.assertFree(task.name, task.id);
    if (task.goal && parseGoalCommand(task.prompt)) {
      throw badRequest('Give the goal once: as /goal in the prompt, or beside it.');
    }
    const { host, cwd, worktree, project } = task;
    if (project && (worktree || task.goal || task.model || task.effort || task.mode)) {
      throw badRequest(
        'A task that posts into a project has no worktree, goal, model, effort or mode.',
      );
    }
    const { client, input } = await this.#hub.route({ host, cwd });
    const problem = worktree && (await client.worktrees.offer(input)).problem;
    if (problem) throw badRequest(`There can be no worktree. ${problem}`);
    return (await trustedFolder(this.#hub, input, trust)).cwd;
  }

  /** A task that posts into a project is kept with its id, host and folder. */
  #placeIn(ref: string | null | undefined) {
    if (!ref) return undefined;
    const { id, host, cwd } = this.#hub.projects.find(ref);
    return { project: id, host, cwd };
  }

  /** With no time planned, no timer runs. */
  #watchClock(atLeastMs = 0): void {
    clearTimeout(this.#timer);
    const now = Date.now();
    const waits = this.tasks
      .all()
      .map((task) => (isOutdated(task, now) ? 0 : (task.nextRunAt ?? Infinity) - now));
    const waitMs = Math.max(Math.min(...waits), atLeastMs);
    if (waitMs < Infinity) {
      this.#timer = setTimeout(() => void this.#look(), Math.min(waitMs, LOOK_EVERY_MS));
    }
  }

  async #look(): Promise<void> {
    let retryMs = 0;
    for (const { id } of this.tasks.all().filter((task) => isOutdated(task, Date.now()))) {
      await this.#advance(id).catch((error: unknown) => {
        logFailure(`Planning the scheduled task ${id}`)(error);
        retryMs = LOOK_EVERY_MS;
      });
    }
    this.#watchClock(retryMs);
  }

  /** The run and the next time are committed together, so a crash neither loses nor repeats it. */
  async #advance(id: string): Promise<void> {
    const { timesOf } = await loadCalendar();
    const task = this.tasks.get(id);
    const now = Date.now();
    if (!task || !isOutdated(task, now)) return;
    const { plan, due } = advance(task, timesOf(task), now);
    this.tasks.change(id, plan, () => due && this.#record(task, due));
    void this.starter.serve(id);
  }

  #record({ id }: StoredTask, { isTooOld, ...run }: Due): void {
    // A clock that was set back can bring a time round again.
    if (this.runs.hasStarted(id, run.dueAt)) return;
    if (isTooOld) {
      this.runs.addSkipped(id, run, `It was missed more than ${LIMITS.catchUpDays} days ago.`);
    } else if (this.runs.open(id).some((each) => !isTriggered(each))) {
      this.runs.addSkipped(id, run, 'The last run had not started yet.');
    } else {
      this.runs.add(id, run);
    }
  }
}
