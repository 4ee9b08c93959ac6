import type { Turn } from '../../contract/items.ts';
import type { Session } from '../../contract/sessions.ts';
import { sumTokens, type TokenCounts } from '../../core/token-counts.ts';
import type { TurnResult } from '../claude/translate.ts';

/** Turns Claude Code's running totals into the figures of one turn. */
export class TurnMeter {
  startedAt: number | null = null;
  inputTokens = 0;
  outputTokens = 0;
  /** Claude Code's total cost before this turn. */
  #costBefore: number;
  #costSoFar = 0;
  /** The figures of the last turn if it had no result. Claude Code's next totals include them. */
  #estimated = { tokens: 0, costUsd: 0 };

  constructor(costBefore: number) {
    this.#costBefore = costBefore;
  }

  noteTotalCost(totalUsd: number): void {
    if (this.startedAt !== null) this.#costSoFar = Math.max(0, totalUsd - this.#costBefore);
  }

  /** Returns the increase of Claude Code's total cost. */
  rebase(totalUsd: number): number {
    const spent = Math.max(0, totalUsd - this.#costBefore);
    this.#costBefore = totalUsd;
    return spent;
  }

  /** Of an increase in Claude Code's totals between turns, returns what no turn has counted. */
  settle(tokenIncrease: number, totalUsd: number): { tokens: number; costUsd: number } {
    const { tokens, costUsd } = this.#estimated;
    this.#estimated = { tokens: 0, costUsd: 0 };
    return {
      tokens: Math.max(0, tokenIncrease - tokens),
      costUsd: Math.max(0, this.rebase(totalUsd) - costUsd),
    };
  }

  /** The session's totals with the running turn's share. */
  addedTo({ tokens, costUsd, workMs }: Session['usage']): Session['usage'] {
    return {
      tokens: tokens + this.inputTokens + this.outputTokens,
      costUsd: costUsd + this.#costSoFar,
      workMs,
    };
  }

  /**
   * `counted` is the increase of Claude Code's totals, which has the calls that the stream does not
   * show. With no result, what was counted on the way is all that is known.
   */
  finish(result: TurnResult | undefined, outcome: Turn['outcome'], counted: TokenCounts): Turn {
    const turn = {
      durationMs: result?.turn.durationMs ?? Date.now() - (this.startedAt ?? Date.now()),
      costUsd: result ? this.rebase(result.totalCostUsd) : this.#costSoFar,
      inputTokens: sumTokens(counted) - counted.output || this.inputTokens,
      outputTokens: counted.output || this.outputTokens,
      outcome,
    };
    this.#estimated = result
      ? { tokens: 0, costUsd: 0 }
      : { tokens: turn.inputTokens + turn.outputTokens, costUsd: turn.costUsd };
    Object.assign(this, { startedAt: null, inputTokens: 0, outputTokens: 0 });
    this.#costSoFar = 0;
    return turn;
  }
}
