import type { Turn } from '../../contract/items.ts';
import { projectOf } from '../../core/folder-label.ts';
import {
  addTokens,
  combineTokens,
  NO_TOKENS,
  subtractTokens,
  sumTokens,
  type TokenCounts,
} from '../../core/token-counts.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import { parseTokenTotals, type TokenTotals, type UsageTotals } from '../claude/model-usage.ts';
import type { TurnResult } from '../claude/translate.ts';
import { saveUsageReport } from '../search/usage-reports.ts';
import { findLastRecord } from '../transcripts/lines.ts';
import type { SessionParts } from './parts.ts';
import { claudeIdOf } from './record.ts';
import type { TurnMeter } from './turn-meter.ts';

/** Claude Code goes on counting from the total that it last wrote down. */
export async function readUsageTotals({ conversation }: SessionParts): Promise<UsageTotals> {
  const path = conversation.stored.transcript();
  const found = path
    ? await findLastRecord(path, '"cost-state"', ({ type }) => type === 'cost-state')
    : undefined;
  const { totalCostUSD, modelUsage } = found?.record ?? {};
  return { costUsd: totalCostUSD ?? 0, tokens: parseTokenTotals(modelUsage) };
}

/** Adds what one process uses to its session's totals, and stores it for the usage page. */
export class UsageLedger {
  readonly #parts: SessionParts;
  readonly #process: ClaudeProcess;
  readonly #meter: TurnMeter;
  readonly #startedAt = Date.now();
  readonly #totals: TokenTotals;

  /** `initialTotals` are those that the process resumes from. */
  constructor(
    parts: SessionParts,
    process: ClaudeProcess,
    meter: TurnMeter,
    initialTotals: TokenTotals,
  ) {
    this.#parts = parts;
    this.#process = process;
    this.#meter = meter;
    this.#totals = new Map(initialTotals);
  }

  /** `/clear` resets Claude Code's totals. */
  reset(): void {
    this.#meter.rebase(0);
    this.#totals.clear();
  }

  finishTurn(result: TurnResult | undefined, outcome: Turn['outcome']): Turn {
    const counted = result ? this.#recordTotals(result.tokenTotals) : NO_TOKENS;
    const turn = this.#meter.finish(result, outcome, counted);
    this.#addToSession(turn.inputTokens + turn.outputTokens, turn.costUsd, turn.durationMs);
    return turn;
  }

  /** Adds what was used since the last result. No turn may be open. */
  recordBetweenTurns({ costUsd, tokens }: UsageTotals): void {
    const increase = sumTokens(this.#recordTotals(tokens));
    // A killed process leaves older totals in its transcript.
    if (increase === 0) return;
    const added = this.#meter.settle(increase, costUsd);
    this.#addToSession(added.tokens, added.costUsd, 0);
  }

  /** Between turns, so that a title or a side question is not charged to the next turn. */
  async refreshTotals(): Promise<void> {
    const { claudeIds } = this.#parts.record;
    const segmentCount = claudeIds.length;
    // `/clear` resets the totals, and starts a segment.
    const isCurrent = () => this.#meter.startedAt === null && claudeIds.length === segmentCount;
    const totals = isCurrent() ? await this.#process.unlisted.fetchUsageTotals() : undefined;
    if (totals && isCurrent()) this.recordBetweenTurns(totals);
    this.#parts.changed();
  }

  refreshTurnCost(): void {
    const { startedAt } = this.#meter;
    void this.#process.unlisted.runningCost().then((total) => {
      if (total === undefined || this.#meter.startedAt !== startedAt) return;
      this.#meter.noteTotalCost(total);
      this.#parts.goals.noteTotalCost(total);
      this.#parts.changed();
    });
  }

  #addToSession(tokens: number, costUsd: number, workMs: number): void {
    const { record } = this.#parts;
    record.usage = {
      tokens: record.usage.tokens + tokens,
      costUsd: record.usage.costUsd + costUsd,
      workMs: record.usage.workMs + workMs,
    };
  }

  /** Returns the increase. Lower totals, as in a failed turn's result, add nothing. */
  #recordTotals(totals: TokenTotals): TokenCounts {
    const { record, services } = this.#parts;
    const common = {
      claudeId: claudeIdOf(record),
      startedAt: this.#startedAt,
      at: Date.now(),
      project: projectOf(record.sandbox?.home ?? record.cwd),
    };
    let totalIncrease = NO_TOKENS;
    for (const [model, tokens] of totals) {
      const previous = this.#totals.get(model) ?? NO_TOKENS;
      const current = combineTokens(previous, tokens, Math.max);
      const increase = subtractTokens(current, previous);
      if (sumTokens(increase) === 0) continue;
      this.#totals.set(model, current);
      totalIncrease = addTokens(totalIncrease, increase);
      services.db.eventually(() => saveUsageReport(services.db, { ...common, model, ...increase }));
    }
    return totalIncrease;
  }
}
