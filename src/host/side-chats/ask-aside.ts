import { logFailure } from '../../node/log.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import type { SideExchange } from '../claude/unlisted.ts';
import { claudeIdOf } from '../sessions/record.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { TurnMeter } from '../sessions/turn-meter.ts';
import { readUsageTotals, UsageLedger } from '../sessions/usage-ledger.ts';

/** A process that reads the conversation and writes nothing, also while a terminal runs it. */
function startReader({ record, conversation, place }: SessionRunner): Promise<ClaudeProcess> {
  const transcript = conversation.stored.transcript();
  const { cwd, extraDirs, model, effort } = record;
  place.assertUsable();
  return place.startClaude({
    claudeId: claudeIdOf(record),
    resume: false,
    reads: { transcript },
    cwd,
    extraDirs,
    choices: { model, effort, mode: 'dontAsk' },
  });
}

/** The answer to a side question, from the session's own process if it has one. */
export async function askAside(
  session: SessionRunner,
  question: string,
  history: SideExchange[],
  signal: AbortSignal,
): Promise<string> {
  const { slot } = session;
  signal.throwIfAborted();
  await session.services.worktrees.recreate(session);
  const isOnItsWayOut = !slot.run && (session.isBeingRewound || session.record.held);
  const run = slot.isVacant || slot.isOvertaken || isOnItsWayOut ? undefined : await slot.ensure();
  if (run) {
    return run.process.unlisted.askAside(question, history, signal).finally(() => {
      run.usage.refreshTotals().catch(logFailure('Counting a side question'));
    });
  }
  const reader = await startReader(session);
  try {
    await reader.ready;
    const { costUsd, tokens } = await readUsageTotals(session);
    const usage = new UsageLedger(session, reader, new TurnMeter(costUsd), tokens);
    const answer = await reader.unlisted.askAside(question, history, signal);
    await usage.refreshTotals().catch(logFailure('Counting a side question'));
    return answer;
  } finally {
    await reader.end();
  }
}
