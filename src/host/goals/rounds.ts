import type { CheckResult } from '../../contract/items.ts';
import { reasonIn } from '../../core/goal/command.ts';
import { isOpen, pauseDue, type Streaks } from '../../core/goal/rules.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { runCheck } from './check.ts';
import { addRound, pauseGoal } from './goal-state.ts';
import { finalVerdict, type Verdict } from './goal-status.ts';
import { Progress } from './progress.ts';
import type { GoalRecord } from './record.ts';

const NO_VERDICT: Verdict = { verdict: 'none', reason: 'The evaluator gave no verdict.' };

const PUT_OFF: Verdict = { verdict: 'none', reason: 'The verdict waits for background work.' };

/** Claude has stopped, and the round is not counted yet. */
interface Stop {
  stoppedAt: number;
  hasBackground: boolean;
  verdict?: Verdict;
  /** What a Stop hook of the user's own had against it. */
  objection?: string;
  /** Claude Code's loop may go on. Unset while that is being decided. */
  mayGoOn?: boolean;
}

/** Judges the rounds of one goal, from Claude's stop to the verdict and the check. */
export class Rounds {
  readonly goal: GoalRecord;
  readonly progress: Progress;
  readonly #session: SessionRunner;
  #streaks: Streaks = { stalled: 0, unjudged: 0 };
  #stop: Stop | undefined;
  #check: AbortController | undefined;

  constructor(session: SessionRunner, goal: GoalRecord) {
    this.#session = session;
    this.goal = goal;
    this.progress = new Progress(() => session.place.tree());
  }

  get isChecking(): boolean {
    return this.#check !== undefined;
  }

  get #isActive(): boolean {
    return this.goal === this.#session.record.goal && this.goal.status === 'active';
  }

  /** The evaluator runs meanwhile. False ends the turn, whatever it says. */
  async onStop(hasBackground: boolean, costKnown: Promise<void>): Promise<boolean> {
    const { goal, progress } = this;
    const stop: Stop = { stoppedAt: Date.now(), hasBackground };
    this.#stop = stop;
    await Promise.all([progress.look(), costKnown]);
    const streaks = { stalled: progress.isMade ? 0 : this.#streaks.stalled + 1, unjudged: 0 };
    const mustPause = pauseDue({ ...goal, turns: goal.turns + 1 }, streaks, Date.now());
    const isAwaited = !this.#session.record.held && this.#session.queue.prompts.length > 0;
    // Claude Code drops its goal at the evaluator's first yes, so a check runs between turns.
    stop.mayGoOn = this.#isActive && goal.check === undefined && !mustPause && !isAwaited;
    this.#countWithinTurn();
    return stop.mayGoOn;
  }

  onNotMet(feedback: string): void {
    if (!this.#stop) return;
    this.#stop.verdict = { verdict: 'not-met', reason: reasonIn(feedback, this.goal.condition) };
    this.#countWithinTurn();
  }

  onObjection(feedback: string): void {
    if (this.#stop) this.#stop.objection = feedback;
  }

  /** The stop that a turn ended with, unless its round is counted. */
  takeStop(): Stop | undefined {
    const stop = this.#stop;
    this.#stop = undefined;
    return stop;
  }

  /** Nothing if Claude Code has put the verdict off until its background work is done. */
  async verdictOn(stop: Stop, startedAt: number): Promise<Verdict | undefined> {
    const transcript = () => this.#session.conversation.stored.transcript();
    const verdict = stop.verdict ?? (await finalVerdict(transcript, { ...stop, startedAt }));
    return verdict ?? (stop.hasBackground ? undefined : NO_VERDICT);
  }

  /** It counts too, or Claude could poll in the background for ever. */
  countPutOff(): void {
    this.#count(PUT_OFF, null);
  }

  async checkAndCount(evaluated: Verdict, { objection }: Stop): Promise<void> {
    // Ending the turn overrides such a hook, so it gets its way in the next.
    const isOverruled = objection !== undefined && evaluated.verdict === 'met';
    const verdict: Verdict = isOverruled ? { verdict: 'not-met', reason: objection } : evaluated;
    const isCheckDue = this.goal.check !== undefined && verdict.verdict !== 'impossible';
    this.#count(verdict, isCheckDue ? await this.#runCurrentCheck() : null);
  }

  stopCheck(): void {
    this.#check?.abort();
  }

  forgetStreaks(): void {
    this.#streaks = { stalled: 0, unjudged: 0 };
  }

  /** Starts over if the command is changed while it runs, so that the old one decides nothing. */
  async #runCurrentCheck(): Promise<CheckResult | null> {
    const { check } = this.goal;
    if (check === undefined || !this.#isActive) return null;
    const result = await this.#runCheck(check);
    return this.goal.check === check ? result : this.#runCurrentCheck();
  }

  async #runCheck(command: string): Promise<CheckResult | null> {
    const { services, place, shell } = this.#session;
    this.#check = new AbortController();
    try {
      await place.settled();
      const seconds = services.settings.goalCheckSeconds;
      const result = await runCheck(shell, command, seconds, this.#check.signal);
      if (result) await this.progress.rebase();
      return result;
    } finally {
      this.#check = undefined;
    }
  }

  #countWithinTurn(): void {
    const { verdict, mayGoOn } = this.#stop ?? {};
    if (!verdict || !mayGoOn) return;
    this.#stop = undefined;
    this.#count(verdict, null);
  }

  #count(verdict: Verdict, check: CheckResult | null): void {
    const { goal, progress } = this;
    if (goal !== this.#session.record.goal || !isOpen(goal)) return;
    this.#streaks = {
      stalled: progress.isMade ? 0 : this.#streaks.stalled + 1,
      unjudged: verdict === NO_VERDICT ? this.#streaks.unjudged + 1 : 0,
    };
    progress.isMade = false;
    addRound(this.#session, goal, { ...verdict, check });
    const pause = pauseDue(goal, this.#streaks, Date.now());
    if (pause) pauseGoal(this.#session, pause);
  }
}
