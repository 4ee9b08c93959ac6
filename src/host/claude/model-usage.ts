import * as z from 'zod';
import { cut } from '../../core/format.ts';
import type { TokenCounts } from '../../core/token-counts.ts';

const MAX_MODELS = 50;
const MAX_MODEL_CHARACTERS = 300;

/** A sandbox can report any number, and one that overflows would spoil every sum. */
const Count = z
  .int()
  .min(0)
  .max(2 ** 40)
  .catch(0);

const ModelUsage = z.record(
  z.string(),
  z.object({
    inputTokens: Count,
    outputTokens: Count,
    cacheReadInputTokens: Count,
    cacheCreationInputTokens: Count,
  }),
);

/** Claude Code's running totals by model, with subagents, compaction, titles and goal verdicts. */
export type TokenTotals = Map<string, TokenCounts>;

/** Parses the `modelUsage` of a result or of a transcript's `cost-state`. */
export function parseTokenTotals(modelUsage: unknown): TokenTotals {
  const entries = Object.entries(ModelUsage.safeParse(modelUsage).data ?? {});
  return new Map(
    entries.slice(0, MAX_MODELS).map(([model, usage]) => [
      cut(model, MAX_MODEL_CHARACTERS),
      {
        input: usage.inputTokens,
        output: usage.outputTokens,
        cacheRead: usage.cacheReadInputTokens,
        cacheWrite: usage.cacheCreationInputTokens,
      },
    ]),
  );
}

export interface UsageTotals {
  costUsd: number;
  tokens: TokenTotals;
}
