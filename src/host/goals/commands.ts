// What a user can do with a goal. Each returns once it has taken effect.
import { type Caps, GoalInput } from '../../contract/goals.ts';
import { goalCommand, parseGoalCommand } from '../../core/goal/command.ts';
import { capReached, isOpen } from '../../core/goal/rules.ts';
import { describeGoal } from '../../core/goal/words.ts';
import { describeInputIssues } from '../../core/validation-errors.ts';
import { badRequest, conflict, notFound } from '../../node/errors.ts';
import { getResumeAdvice } from '../sessions/aftermath.ts';
import { assertRunnable, assertWritable, type NewMessage, send } from '../sessions/commands.ts';
import { titleFromPrompt } from '../sessions/naming.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { clearGoal, pauseGoal, resumeGoal, withdrawOpening } from './goal-state.ts';
import { conditionIn, untilCleared } from './goal-status.ts';
import { clearing } from './prompts.ts';
import { type GoalRecord, newGoal } from './record.ts';

/** The goal that a message sets, by its text or beside it. Throws if it cannot be set. */
export function goalIn(text: string, given: GoalInput | undefined): GoalInput | undefined {
  const typed = parseGoalCommand(text);
  if (typed && given) throw badRequest('Give the goal once: as /goal, or beside the message.');
  const wanted = typed?.type === 'set' ? { condition: typed.condition } : given;
  if (!wanted) return undefined;
  const { data: goal, error } = GoalInput.safeParse(wanted);
  if (error) throw badRequest(describeInputIssues(error.issues));
  if (parseGoalCommand(goalCommand(goal.condition))?.type === 'set') return goal;
  throw badRequest(`Claude Code takes "${goal.condition}" to mean no goal. Say what must hold.`);
}

function setGoal(session: SessionRunner, message: NewMessage, goal: GoalInput): void {
  const { record, queue, services } = session;
  if (queue.find(message.id)) return;
  const task = parseGoalCommand(message.text) ? '' : message.text;
  // A command cannot carry files, so they go with a task, which must not read as a command itself.
  const standIn = message.attachmentIds?.[0]
    ? `Goal: ${goal.condition}`
    : goalCommand(goal.condition);
  services.db.transaction(() => {
    titleFromPrompt(record, task.trim() || goal.condition);
    send(session, { ...message, text: task.trim() ? task : standIn });
    withdrawOpening(session);
    record.goal = newGoal(goal, message.id);
    session.save();
  });
}

/** `/goal` and `/goal clear` are answered at once, since a loop may run for hours. */
async function answer(session: SessionRunner, message: NewMessage, clears: boolean) {
  const { queue, record, conversation } = session;
  if (message.attachmentIds?.[0]) throw badRequest('This command takes no files.');
  await session.loadConversation();
  if (queue.find(message.id)) return;
  assertWritable(session);
  queue.reserve(message.id);
  if (clears && isOpen(record.goal)) return clear(session);
  conversation.note(describeGoal(clears ? null : session.view().goal, Date.now()), 'output');
}

/** Sends a message, which may be `/goal` or come with a goal. */
export async function submit(session: SessionRunner, message: NewMessage, given?: GoalInput) {
  if (message.from && !given) return send(session, message);
  const goal = goalIn(message.text, given);
  if (goal) {
    const { goal: previous } = session.record;
    const droppedCheck = isOpen(previous) && !goal.check ? previous?.check : undefined;
    if (droppedCheck) await session.loadConversation();
    setGoal(session, message, goal);
    if (droppedCheck && session.record.goal !== previous) {
      session.conversation.note(`The new goal has no check. The last one had: ${droppedCheck}`);
    }
    return;
  }
  const typed = parseGoalCommand(message.text);
  return typed ? answer(session, message, typed.type === 'clear') : send(session, message);
}

async function existingGoal(session: SessionRunner): Promise<GoalRecord> {
  await session.loadConversation();
  if (!session.record.goal) throw notFound('This session has no goal.');
  return session.record.goal;
}

function assertOpen(goal: GoalRecord): void {
  if (!isOpen(goal)) throw conflict('This goal has ended. Set it again to go on.');
}

/** Nothing goes on by itself for a goal that is no longer active, not even its check. */
async function leave(session: SessionRunner, change: () => void): Promise<void> {
  if (session.record.goal?.status === 'active') await stopWaiting(session, change);
  else change();
  await session.goals.settling;
}

async function stopWaiting(session: SessionRunner, change: () => void): Promise<void> {
  const { limit, slot } = session;
  const wasWaiting = limit.isSet;
  limit.clear();
  change();
  // Claude Code can also do the waiting, inside the turn.
  if (wasWaiting) await slot.stopTurn();
}

export async function clear(session: SessionRunner): Promise<void> {
  await existingGoal(session);
  await leave(session, () => clearGoal(session, null));
}

export async function setCheck(session: SessionRunner, check: string | undefined, goalId?: string) {
  const goal = await existingGoal(session);
  if (goalId !== undefined && goalId !== goal.id) {
    throw conflict('The session has another goal now, so the check was not changed.');
  }
  assertOpen(goal);
  assertWritable(session);
  if (check === goal.check) return;
  goal.check = check;
  session.conversation.note(
    check ? `The goal's check is now: ${check}` : "The goal's check was removed.",
  );
  session.save();
  session.goals.stopCheck();
  session.changed();
}

export async function pause(session: SessionRunner): Promise<void> {
  assertOpen(await existingGoal(session));
  await leave(session, () => pauseGoal(session, { cause: 'user', reason: 'You paused it.' }));
}

export async function resume(session: SessionRunner, caps: Caps): Promise<void> {
  await session.services.worktrees.recreate(session);
  const goal = await existingGoal(session);
  assertOpen(goal);
  assertRunnable(session);
  const {
    maxCostUsd = goal.maxCostUsd,
    maxTurns = goal.maxTurns,
    maxSeconds = goal.maxSeconds,
  } = caps;
  const cap = capReached({ ...goal, maxCostUsd, maxTurns, maxSeconds }, Date.now());
  if (cap) throw conflict(`${cap.reason} Raise that cap to go on.`);
  Object.assign(goal, { maxCostUsd, maxTurns, maxSeconds });
  if (goal.status === 'paused') resumeGoal(session, goal);
  session.save();
  session.changed();
}

export async function cancelContinue(session: SessionRunner): Promise<void> {
  await session.loadConversation();
  if (!session.limit.isSet) return;
  await stopWaiting(session, () => {
    session.conversation.note(`It will not go on by itself. ${getResumeAdvice(session.record)}`);
    pauseGoal(session, { cause: 'user', reason: 'A usage limit stopped it.' });
    session.save();
  });
}

/** Takes a paused or cleared goal out of Claude Code, which would pursue it in a terminal. */
export async function leaveNoGoalBehind(session: SessionRunner, transcript: string): Promise<void> {
  if (session.record.goal === undefined || !(await conditionIn(transcript))) return;
  const { id, content, delivery } = clearing();
  (await session.slot.ensure()).process.send(id, content, delivery);
  await untilCleared(transcript);
  await session.slot.windDown();
}
