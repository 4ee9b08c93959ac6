import type { Query } from '@anthropic-ai/claude-agent-sdk';
import { logFailure } from '../../node/log.ts';
import { parseTokenTotals, type UsageTotals } from './model-usage.ts';

export interface SideExchange {
  question: string;
  response: string;
}

/** What works but is missing from the SDK's types. Tests against the real binary pin each use. */
interface Unlisted {
  generateSessionTitle(description: string, options: { persist: boolean }): Promise<string | null>;
  renameSession(title: string): Promise<void>;
  getSettings(): Promise<{ applied?: { model?: string; effort?: string } }>;
  request(request: { subtype: string }): Promise<{ response?: { text?: string } }>;
  getTaskOutput(id: string): Promise<{ output: string; truncated: boolean }>;
  askSideQuestion(
    question: string,
    options: { history: SideExchange[]; signal: AbortSignal },
  ): Promise<{ response: string; synthetic: boolean } | null>;
  reinitialize(): Promise<{ work_in_flight?: { session_crons?: number; busy?: boolean } }>;
}

/** Each answers undefined, and says why in the log, where the user's `claude` lacks it. */
export function unlistedFeatures(query: Query) {
  const unlisted = query as unknown as Unlisted;
  async function attempt<T>(what: string, call: () => Promise<T>): Promise<T | undefined> {
    try {
      return await call();
    } catch (error) {
      logFailure(what)(error);
      return undefined;
    }
  }
  let openQuestions = 0;
  return {
    /** Rejects, with the cause, if there is no answer. */
    async askAside(question: string, history: SideExchange[], signal: AbortSignal) {
      openQuestions++;
      const answer = await unlisted
        .askSideQuestion(question, { history, signal })
        .finally(() => openQuestions--);
      // A synthetic answer is Claude Code's own word that the model gave none.
      if (!answer || answer.synthetic)
        throw new Error(answer?.response ?? 'Claude gave no answer.');
      return answer.response;
    },

    isAnsweringAside: () => openQuestions > 0,

    taskOutput: (id: string) =>
      attempt("Reading a task's output", () => unlisted.getTaskOutput(id)),

    makeTitle: (prompt: string) =>
      attempt('Making a title', () => unlisted.generateSessionTitle(prompt, { persist: true })),

    rename: (title: string) => attempt('Renaming', () => unlisted.renameSession(title)),

    applied: () => attempt('Reading settings', async () => (await unlisted.getSettings()).applied),

    /** Rounded, so only for show while a turn runs. */
    runningCost: () =>
      attempt('Reading the cost', async () => {
        const { response } = await unlisted.request({ subtype: 'get_session_cost' });
        const dollars = /cost:\s*\$([\d.]+)/.exec(response?.text ?? '')?.[1];
        return dollars === undefined ? undefined : Number(dollars);
      }),

    /** Exact, but with a subscription Claude Code also fetches the plan's limits: call it rarely. */
    fetchUsageTotals: () =>
      attempt('Reading the usage totals', async (): Promise<UsageTotals> => {
        const { session } = await query.usage_EXPERIMENTAL_MAY_CHANGE_DO_NOT_RELY_ON_THIS_API_YET({
          skipBehaviors: true,
        });
        const costUsd = Number.isFinite(session.total_cost_usd) ? session.total_cost_usd : 0;
        return { costUsd, tokens: parseTokenTotals(session.model_usage) };
      }),

    countTimers: () =>
      attempt('Counting timers', async () => {
        const work = (await unlisted.reinitialize()).work_in_flight;
        return work && (Number(work.session_crons) || 0);
      }),

    /** A timer set by CronCreate or a loop lives only as long as the process. */
    hasScheduledWork: () =>
      attempt('Asking for scheduled work', async () => {
        const work = (await unlisted.reinitialize()).work_in_flight;
        return Boolean(work?.session_crons || work?.busy);
      }),
  };
}
