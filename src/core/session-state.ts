import type { SessionState } from '../contract/choices.ts';
import type { WorkOutcome } from '../contract/sessions.ts';

export interface StateEvidence {
  /** Its `claude` is running. Without one, what it last said about itself counts for nothing. */
  alive: boolean;
  turnOpen: boolean;
  pendingRequests: number;
  /** Subagents, background commands and pending timers. */
  backgroundTasks: number;
  /** Messages that will run with nothing more from the user. */
  runnableMessages: number;
  shellCommands: number;
  /** A goal is between two rounds, or a usage limit has just reset. */
  goesOn: boolean;
  waitsForLimit: boolean;
  failed: boolean;
  unread: boolean;
}

/** The one place that decides the state of a session that Ropewalk runs. */
export function sessionState(evidence: StateEvidence): SessionState {
  const { alive } = evidence;
  if (alive && evidence.pendingRequests > 0) return 'needs-you';
  if (alive && evidence.turnOpen) return 'working';
  if (evidence.runnableMessages > 0 || evidence.shellCommands > 0) return 'working';
  if (evidence.goesOn) return 'working';
  if (evidence.waitsForLimit) return 'background';
  if (evidence.failed) return 'failed';
  if (alive && evidence.backgroundTasks > 0) return 'background';
  return evidence.unread ? 'done' : 'idle';
}

/** Work has begun and is not over, though it may be waiting. */
export const isInProgress = (state: SessionState): boolean =>
  state === 'working' || state === 'needs-you' || state === 'background';

/** `ended`: the work is over, and its host did not record how. */
export type WorkStatus = Exclude<SessionState, 'idle'> | WorkOutcome | 'ended';

/** For lists of work, such as runs and children: the outcome in place of read or unread. */
export function getWorkStatus(state: SessionState, outcome: WorkOutcome | undefined): WorkStatus {
  if (state !== 'idle' && state !== 'done') return state;
  return outcome ?? (state === 'done' ? 'done' : 'ended');
}

/** How a transcript ends: inside a turn, after one, or in an API error. */
export type Ending = 'open' | 'answered' | 'error';

export interface OutsideEvidence {
  /** A hook of the session waits for an answer. */
  hookIsAsking: boolean;
  /** From the process's session file. `gone`: the file is there, and its process is not. */
  process: { status: string | undefined } | 'gone' | undefined;
  ending: Ending;
  silentMs: number;
  unread: boolean;
}

/** A transcript cannot tell a long step from a crash, so its word on working lasts this long. */
export const DERIVED_WORKING_MS = 5 * 60_000;

/** The state of a session that something else runs, from the best evidence there is. */
export function outsideState(evidence: OutsideEvidence): { state: SessionState; derived: boolean } {
  const { process, ending } = evidence;
  const answered = evidence.unread ? 'done' : 'idle';
  const known = (state: SessionState) => ({ state, derived: false });
  if (evidence.hookIsAsking) return known('needs-you');
  if (process === 'gone') return known(answered);
  if (process?.status === 'waiting') return known('needs-you');
  if (process?.status === 'busy') return known('working');
  if (process?.status === 'shell') return known('background');
  if (process?.status === 'idle') return known(ending === 'error' ? 'failed' : answered);
  const isWorking = ending === 'open' && evidence.silentMs < DERIVED_WORKING_MS;
  return { state: isWorking ? 'working' : answered, derived: true };
}
