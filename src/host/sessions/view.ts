import { isDeepStrictEqual } from 'node:util';
import { LOCAL_HOST } from '../../contract/choices.ts';
import type { QueuedMessage } from '../../contract/messages.ts';
import type { PendingRequest } from '../../contract/requests.ts';
import type { Session } from '../../contract/sessions.ts';
import { UNPLACED } from '../../core/blank-session.ts';
import { folderLabel, projectOf } from '../../core/folder-label.ts';
import { isInProgress, sessionState } from '../../core/session-state.ts';
import type { EditLeases } from '../../node/edit-leases.ts';
import { DEFAULT_EFFORT } from '../claude/settings.ts';
import { goalView } from '../goals/record.ts';
import { withOutside } from '../outside/outside-view.ts';
import type { Outside } from '../outside/surroundings.ts';
import { vetted } from '../sandbox/vetted.ts';
import type { WorktreeLocator } from '../worktrees/locator.ts';
import type { WorktreeLocation } from '../worktrees/store.ts';
import type { Message } from './message-queue.ts';
import { claudeIdOf, type SessionRecord } from './record.ts';
import type { Run } from './run.ts';
import { getFailure, getWorkOutcome } from './work-outcome.ts';

/** What goes on in a session right now. */
export interface Liveness {
  run: Run | undefined;
  pending: PendingRequest[];
  prompts: Message[];
  editLeases?: EditLeases;
  shellCommands: number;
  goals: { goesOn: boolean; isChecking: boolean };
  modUi?: Session['modUi'];
}

export const DORMANT: Liveness = {
  run: undefined,
  pending: [],
  prompts: [],
  shellCommands: 0,
  goals: { goesOn: false, isChecking: false },
};

export function sessionView(
  record: SessionRecord,
  live: Liveness,
  outside: Outside,
  locator?: WorktreeLocator,
): Session {
  const own = ownView(record, live, record.sandbox ? undefined : locator?.findCached(record.cwd));
  // Nothing else can run a cloud session, whatever its transcript says.
  return record.sandbox ? vetted(own) : withOutside(own, record, outside);
}

function activityOf({ continuesAt, sandbox, held }: SessionRecord, live: Liveness) {
  const {
    run,
    goals,
    prompts: [next],
    editLeases,
  } = live;
  if (sandbox?.state === 'starting') return 'Starting the sandbox';
  if (run?.stopping) return 'Stopping';
  if (goals.isChecking) return 'Checking the goal';
  if (next && editLeases?.has(next.id) && !held && !run?.isWorking) return 'Waiting for your edit';
  return continuesAt ? 'Waiting for the usage limit to reset' : (run?.activity ?? null);
}

function ownView(
  record: SessionRecord,
  live: Liveness,
  worktree: WorktreeLocation | undefined,
): Session {
  const { run, pending, prompts, goals } = live;
  const { sandbox, continuesAt = null } = record;
  const timers = run?.timers.list ?? [];
  const failure = getFailure(record);
  const state = sessionState({
    alive: run !== undefined,
    turnOpen: run?.isWorking ?? false,
    pendingRequests: pending.length,
    backgroundTasks: (run?.background.length ?? 0) + timers.length,
    runnableMessages: record.held ? 0 : prompts.length,
    shellCommands: live.shellCommands,
    goesOn: goals.goesOn,
    waitsForLimit: continuesAt !== null,
    failed: failure !== null,
    unread: record.unread,
  });
  const outcome =
    !isInProgress(state) && getWorkOutcome(record, record.lastTurnOutcome, prompts.length);
  return {
    id: record.id,
    claudeSessionId: claudeIdOf(record),
    title: record.title,
    label: folderLabel(record.cwd, worktree),
    project: sandbox?.home ?? worktree?.project ?? projectOf(record.cwd),
    cwd: record.cwd,
    extraDirs: record.extraDirs,
    ...(record.modsOff && { modsOff: true }),
    branch: record.branch,
    host: LOCAL_HOST,
    sandbox: sandbox ? { engine: sandbox.engine, state: sandbox.state } : null,
    ...UNPLACED,
    origin: record.origin,
    state,
    derived: false,
    live: run !== undefined || state === 'working' || sandbox?.state === 'running',
    pending,
    goal: goalView(record.goal, goals.isChecking),
    ...(['thread', 'child'].includes(record.briefing?.role ?? '') && {
      plan: record.plan,
      answersUser: record.hops === undefined,
    }),
    continuesAt,
    model: record.model,
    effort: record.effort ?? DEFAULT_EFFORT,
    mode: record.mode,
    actualModel: record.actualModel,
    ...(record.account && { account: record.account }),
    failure: state === 'failed' ? failure : null,
    ...(outcome && { outcome }),
    activity: activityOf(record, live),
    background: run?.background ?? [],
    ...(timers.length > 0 && { timers }),
    queued: prompts.length,
    ...(live.modUi && { modUi: live.modUi }),
    pid: run?.process.pid ?? null,
    turnStartedAt: run?.meter.startedAt ?? null,
    lastActivityAt: record.lastActivityAt,
    usage: run?.meter.addedTo(record.usage) ?? record.usage,
  };
}

export function queueView(record: SessionRecord, live: Liveness): QueuedMessage[] {
  const { run, prompts, editLeases } = live;
  return prompts.map(({ id, text, attachments, from, state }, index) => {
    const isEditing = editLeases?.has(id);
    const isNext = index === 0 && !run?.turnOpen && !isEditing;
    const waiting = record.held ? 'held' : isNext ? 'starting' : 'queued';
    const status = state === 'steering' ? 'steering' : waiting;
    return {
      id,
      text,
      attachments,
      status,
      ...(from && { from }),
      ...(isEditing && { isEditing }),
    };
  });
}

/** Whether only figures and names changed, and nothing that a person would act on. */
export function looksAlike(session: Session, before: Session | undefined): boolean {
  return session.state === before?.state && isDeepStrictEqual(session.pending, before.pending);
}
