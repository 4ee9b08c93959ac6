import { randomUUID } from 'node:crypto';
import type { Turn } from '../../contract/items.ts';
import { messageOf } from '../../core/format.ts';
import { goalCommand, parseGoalCommand } from '../../core/goal/command.ts';
import { isOpen } from '../../core/goal/rules.ts';
import { logFailure } from '../../node/log.ts';
import { LongTimer } from '../../node/long-timer.ts';
import type { ClaudeEvent } from '../claude/translate.ts';
import type { Prompt } from '../sessions/message-queue.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { Budget } from './budget.ts';
import { clearGoal, pauseGoal, queuedOpening, STOPPED } from './goal-state.ts';
import type { LimitWait } from './limit-wait.ts';
import { AFTER_LIMIT, aboutCheck, clearing, type Frame, type Part } from './prompts.ts';
import { type GoalRecord, lastRounds, newGoal } from './record.ts';
import { Rounds } from './rounds.ts';

/** Claude Code starts a turn by itself when background work reports. It gets this long to. */
const REPORT_PATIENCE_MS = 5000;

/** It was paused so that no more is spent on it. */
const isSpent = (goal: GoalRecord | undefined): boolean =>
  ['cost', 'time', 'turns', 'no-progress'].includes(goal?.cause ?? '');

/**
 * Keeps Claude Code's goal in step with the session's, which outlasts it: Claude Code's ends at the
 * evaluator's first yes or at an error, and its loop gives up after nine rounds.
 */
export class GoalLoop {
  readonly #session: SessionRunner;
  readonly #limit: LimitWait;
  readonly #budget: Budget;
  readonly #reportTimer = new LongTimer();
  #rounds: Rounds | undefined;
  /** The goal that Claude Code has: one given to this process, or a condition that it resumed. */
  #given: GoalRecord | string | undefined;
  /** A turn was started for the goal, and Claude has not come to a stop in it. */
  #awaitsStop = false;
  /** No round starts before this. Infinity while background work puts the verdict off. */
  #notBefore = 0;
  #settling: Promise<void> | undefined;

  constructor(session: SessionRunner) {
    this.#session = session;
    this.#limit = session.limit;
    this.#budget = new Budget(session);
  }

  /** A turn has ended, and its verdict or check is not in yet. */
  get settling(): Promise<void> | undefined {
    return this.#settling;
  }

  get isChecking(): boolean {
    return this.#rounds?.isChecking ?? false;
  }

  /** Work goes on with nothing more from the user, though no turn may be open. */
  get goesOn(): boolean {
    const isPutOff = this.#notBefore === Infinity && this.#hasBackground;
    return Boolean(this.#settling) || this.#limit.isDue || (this.#isLooping && !isPutOff);
  }

  get wantsTurn(): boolean {
    if (this.#session.slot.run?.isWorking) return false;
    return this.#limit.isDue || (this.#isLooping && Date.now() >= this.#notBefore);
  }

  /** The goal, if it is active and past the message that opens it. */
  get #active(): GoalRecord | undefined {
    const { goal } = this.#session.record;
    return goal?.status === 'active' && !queuedOpening(this.#session) ? goal : undefined;
  }

  get #isLooping(): boolean {
    return this.#active !== undefined && !this.#limit.isSet;
  }

  /** Those of the goal that the evaluator is judging, even if it was paused during the round. */
  get #judged(): Rounds | undefined {
    const { goal } = this.#session.record;
    return goal && goal === this.#given && isOpen(goal) ? this.#rounds : undefined;
  }

  get #hasBackground(): boolean {
    return Boolean(this.#session.slot.run?.background.length);
  }

  /** Call after every change of the session. */
  react(): void {
    const active = this.#active;
    this.#budget.keepTime(this.#isLooping ? active : undefined);
    // A task that was stopped at a cap reports so, and that starts a turn.
    if (isSpent(this.#judged?.goal)) this.#budget.stopTurn();
    if (this.#rounds?.goal !== active) {
      this.#rounds?.stopCheck();
      this.#rounds?.forgetStreaks();
      this.#notBefore = 0;
    }
    if (this.#notBefore === Infinity && !this.#hasBackground) {
      this.#notBefore = Date.now() + REPORT_PATIENCE_MS;
      this.#reportTimer.set(this.#notBefore, () => this.#session.changed());
    }
  }

  onProcess(totalUsd: number, resumedCondition: string | undefined): void {
    this.#budget.rebase(totalUsd);
    this.#given = resumedCondition;
  }

  stopCheck(): void {
    this.#rounds?.stopCheck();
  }

  onNewConversation(): void {
    this.onProcess(0, undefined);
    this.#limit.clear();
    if (!queuedOpening(this.#session)) clearGoal(this.#session, 'The context was cleared.');
  }

  /** With no prompt, the turn is the one that `wantsTurn` asks for. */
  frame(prompt: Prompt | undefined): Frame {
    const { record } = this.#session;
    if (!prompt) {
      this.#limit.clear();
      record.held = false;
      if (this.#active) return this.#give(this.#active, randomUUID(), []);
      return { before: this.#takeAway(), id: randomUUID(), content: AFTER_LIMIT };
    }
    const { id, text, content } = prompt;
    // A goal from a terminal goes on here, as it would there.
    if (record.goal === undefined && typeof this.#given === 'string') {
      record.goal = newGoal({ condition: this.#given });
      this.#engage(record.goal);
    }
    const { goal } = record;
    if (goal) goal.isPast = goal.status !== 'active';
    if (goal?.status === 'active' && goal.messageId === id) {
      if (parseGoalCommand(text)) return this.#give(goal, id, []);
      return this.#give(goal, randomUUID(), [{ id, content, delivery: 'context' }]);
    }
    const isWanted = this.#active !== undefined && this.#given === goal;
    return { before: isWanted ? [] : this.#takeAway(), id, content };
  }

  observe(event: ClaudeEvent): void {
    if (event.type === 'goal-not-met') this.#judged?.onNotMet(event.feedback);
    if (event.type === 'stop-refused') this.#judged?.onObjection(event.feedback);
    if (event.type === 'result') this.noteTotalCost(event.totalCostUsd);
  }

  noteTotalCost(totalUsd: number): void {
    this.#budget.noteTotal(totalUsd, this.#judged?.goal ?? this.#active);
  }

  async beforeTool(tool: string, input: unknown): Promise<void> {
    const goal = this.#active;
    if (!goal) return;
    this.#rounds?.progress.noteCall(tool, input);
    await this.#budget.refresh(goal);
    this.#budget.enforce();
  }

  /** Claude has come to a stop. False ends the turn, even if the evaluator would have it go on. */
  async onStop(hasBackground: boolean): Promise<boolean> {
    const rounds = this.#judged;
    this.#awaitsStop = false;
    if (!rounds) return this.#given === undefined;
    return rounds.onStop(hasBackground, this.#budget.refresh(rounds.goal));
  }

  /** `text` is what the turn's result said. */
  onTurnEnd(outcome: Turn['outcome'], startedAt: number, text: string): void {
    const session = this.#session;
    const rounds = this.#judged;
    const stop = this.#rounds?.takeStop();
    const wasRefused = this.#awaitsStop && !session.slot.run?.turnOpen;
    if (wasRefused) this.#awaitsStop = false;
    if (outcome === 'completed' && rounds && stop) {
      return this.#settle(async () => {
        const verdict = await rounds.verdictOn(stop, startedAt);
        const isOver = verdict?.verdict === 'met' || verdict?.verdict === 'impossible';
        if (isOver && this.#given === rounds.goal) this.#given = undefined;
        this.#notBefore = verdict ? 0 : Infinity;
        if (verdict) return rounds.checkAndCount(verdict, stop);
        rounds.countPutOff();
        if (isSpent(rounds.goal)) this.#budget.stopBackground();
      });
    }
    if (!this.#isLooping || this.#active?.startedAt === undefined) return;
    if (outcome === 'failed') {
      pauseGoal(session, { cause: 'error', reason: session.record.failure ?? text });
    } else if (outcome === 'completed' && wasRefused) {
      const reason = `Claude Code did not take it up. ${text}`.trim();
      pauseGoal(session, { cause: 'error', reason });
    } else if (outcome === 'interrupted') {
      pauseGoal(session, STOPPED);
    }
  }

  #settle(work: () => Promise<void>): void {
    const settling = (this.#settling ?? Promise.resolve())
      .then(work)
      .catch((error) => pauseGoal(this.#session, { cause: 'error', reason: messageOf(error) }))
      .catch(logFailure('Pausing a goal'))
      .then(() => {
        if (this.#settling === settling) this.#settling = undefined;
        this.#session.changed();
      });
    this.#settling = settling;
  }

  #engage(goal: GoalRecord): void {
    if (this.#rounds?.goal !== goal) this.#rounds = new Rounds(this.#session, goal);
    goal.startedAt ??= Date.now();
    this.#given = goal;
    this.#notBefore = 0;
  }

  #give(goal: GoalRecord, id: string, task: Part[]): Frame {
    const [last] = lastRounds(this.#session.conversation.journal, goal, 1);
    this.#engage(goal);
    this.#awaitsStop = true;
    const before = [...task, ...aboutCheck(goal, last)];
    return { before, id, content: goalCommand(goal.condition) };
  }

  #takeAway(): Part[] {
    const parts = this.#given === undefined ? [] : [clearing()];
    this.#given = undefined;
    return parts;
  }
}
