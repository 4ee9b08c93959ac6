// What a user can do to a session. Each returns once it has taken effect.

import { randomUUID } from 'node:crypto';
import type { Briefing } from '../../contract/agents.ts';
import type { Sender } from '../../contract/items.ts';
import type { Answer } from '../../contract/requests.ts';
import type { Catalog, Choices } from '../../contract/sessions.ts';
import { messageOf } from '../../core/format.ts';
import { parseGoalCommand } from '../../core/goal/command.ts';
import { unmaskEdit } from '../../core/mod-safety/unmask-edit.ts';
import { noticeItem } from '../../core/timeline/make-item.ts';
import { badRequest, conflict, unavailable } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { assertModeAllowed } from '../claude/settings.ts';
import { assertWithinCeiling } from '../families/ceiling.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { clearGoal, pauseGoal, queuedOpening, STOPPED } from '../goals/goal-state.ts';
import { maskOf } from '../mod-safety/hidden-text.ts';
import { type Message, userItem } from './message-queue.ts';
import { titleFromPrompt } from './naming.ts';
import { claudeIdOf, isKept } from './record.ts';
import { assertRoomForWork } from './room.ts';
import type { SessionRunner } from './session-runner.ts';

export const NO_EXTRA_FOLDERS = 'A cloud session has no extra folders. Connect a folder instead.';

const AMBIGUOUS_EDIT =
  'A mod hides parts of this message, and this edit leaves unclear which goes where. Save one change at a time, or type those parts again.';

export interface NewMessage {
  id: string;
  text: string;
  attachmentIds?: string[];
  from?: Sender;
  briefing?: Briefing;
}

export function assertWritable(session: SessionRunner): void {
  const { readOnly } = session.currentView();
  if (readOnly) throw conflict(`${readOnly} Fork it to go on here.`);
  if (session.isBeingDeleted) throw conflict('This session is being deleted.');
  if (session.isBeingRewound) throw unavailable('This session is being rewound.');
}

export function assertRunnable(session: SessionRunner): void {
  assertWritable(session);
  session.place.assertUsable();
}

function assertNotEmpty(text: string, attachments: unknown[]): void {
  if (!text.trim() && attachments.length === 0) throw badRequest('The message is empty.');
}

export function send(session: SessionRunner, message: NewMessage): void {
  const { id, text, attachmentIds = [], from, briefing } = message;
  const { record, queue, services } = session;
  if (queue.find(id)) return;
  const attachments = attachmentIds.map((each) => services.attachments.get(each));
  assertNotEmpty(text, attachments);
  assertRunnable(session);
  assertRoomForWork();
  services.db.transaction(() => {
    queue.add({ id, kind: 'prompt', state: 'queued', text, attachments, from });
    if (briefing) record.briefing = briefing;
    titleFromPrompt(record, text.trim() || (attachments[0]?.name ?? ''));
    record.lastActivityAt = Date.now();
    // What the user has stopped waits for the user.
    if (!from || queue.prompts.length === 1) record.held = false;
    session.save();
  });
  session.redactor.withholdMessage(id, text);
  session.changed();
}

export function editMessage(session: SessionRunner, id: string, text: string): void {
  const message = session.queue.queued(id);
  if (message.from) throw badRequest('Only your own messages can be edited. Cancel it instead.');
  assertNotEmpty(text, message.attachments);
  if (parseGoalCommand(message.text) || parseGoalCommand(text)) {
    throw badRequest('A goal cannot be changed in the queue. Send /goal as a new message.');
  }
  const mask = maskOf(session.services.db, session.record);
  const unmaskedText = mask ? unmaskEdit(mask, message.text, text) : text;
  if (unmaskedText === undefined) throw badRequest(AMBIGUOUS_EDIT);
  session.queue.setText(id, unmaskedText);
  session.redactor.withholdMessage(id, unmaskedText);
  session.changed();
}

export function setEditing(session: SessionRunner, id: string, isEditing: boolean): void {
  if (isEditing) session.editLeases.acquire(session.queue.queued(id).id);
  else session.editLeases.release(id);
}

export function cancelMessage(session: SessionRunner, id: string): void {
  if (session.queue.find(id)?.state === 'cancelled') return;
  const opensGoal = queuedOpening(session)?.id === id;
  session.queue.setState(session.queue.queued(id).id, 'cancelled');
  if (opensGoal) clearGoal(session, 'Its message was cancelled.');
  session.changed();
}

export async function sendNow(session: SessionRunner, id: string): Promise<void> {
  const { queue, slot, record } = session;
  const state = queue.find(id)?.state;
  if (state === 'steering' || state === 'delivered') return;
  const message = queue.queued(id);
  assertRunnable(session);
  const content = await session.contentOf(message);
  const current = queue.find(id);
  if (current?.state !== 'queued' || current.text !== message.text) return sendNow(session, id);
  if (slot.run?.turnOpen && queuedOpening(session)?.id === id) {
    throw conflict('A goal starts with a turn of its own. Stop this one to start it now.');
  }
  if (slot.run?.turnOpen) slot.run.steer(message, content);
  record.held = false;
  session.editLeases.release(id);
  session.save();
  session.changed();
}

export async function runShell(session: SessionRunner, id: string, command: string): Promise<void> {
  await session.loadConversation();
  await session.services.worktrees.recreate(session);
  await session.place.settled();
  await (await session.redactor.startScreening())?.screen.call('Bash', { command });
  if (session.queue.find(id)) return;
  assertWritable(session);
  session.shell.start(id, command);
}

export function settle(session: SessionRunner, requestId: string, answer: Answer): void {
  const inTerminal = session.services.surroundings.requests.approvalsOf(claudeIdOf(session.record));
  const approvals = inTerminal?.knows(requestId) ? inTerminal : session.approvals;
  approvals.settle(requestId, answer, ({ kind, rules }) => {
    if (kind === 'plan' && answer.type === 'allow') {
      assertWithinCeiling(session.record, answer.mode ?? 'default');
    }
    if (answer.type !== 'allow' || !answer.always) return;
    // Saving a rule makes Claude Code take up the folder's settings as they are now.
    if (approvals !== inTerminal) session.place.assertTrusted();
    session.place.trustRules(rules);
  });
}

/** A message that waits only for the process to start is the turn that the user means. */
function stopBeforeStart(session: SessionRunner, message: Message): void {
  const { services, queue, conversation, record } = session;
  record.lastTurnOutcome = 'interrupted';
  const notice = noticeItem(
    randomUUID(),
    Date.now(),
    'interrupted',
    'Stopped before Claude read it',
  );
  services.db.transaction(() => {
    queue.setState(message.id, 'cancelled');
    for (const item of [userItem(message), notice]) conversation.record({ type: 'item', item });
  });
}

/** Stops what the user sees running: the turn and their commands, or else background work. */
export async function interrupt(session: SessionRunner, keepBackground = false): Promise<void> {
  await session.loadConversation();
  const { slot, shell, record, queue } = session;
  const { run } = slot;
  const { readOnly } = session.currentView();
  if (readOnly && !run) throw conflict(`${readOnly} Stop it there.`);
  const stopping = [shell.stopRunning(), slot.stopTurn()];
  const isBetweenTurns = !run?.turnOpen && shell.count === 0 && !session.goals.settling;
  if (isBetweenTurns) {
    const [next] = record.held ? [] : queue.prompts;
    if (next?.state === 'queued') stopBeforeStart(session, next);
    else if (run && !keepBackground) {
      // Claude Code has no request that cancels a timer, which ends with its process.
      if (run.timers.list[0]) stopping.push(slot.windDown());
      else stopping.push(...run.background.map((task) => slot.stopTask(task.id)));
    }
  }
  // A goal that is still in the queue runs next, like any message.
  if (record.held || !queuedOpening(session)) pauseGoal(session, STOPPED);
  session.limit.clear();
  session.changed();
  await Promise.all(stopping);
  await session.goals.settling;
}

/** Ends Claude Code and the user's `!` commands, holds the queue, and pauses the goal. */
export async function stopWork(session: SessionRunner): Promise<void> {
  const { slot, record, limit, conversation } = session;
  if (!limit.outlastsHost) limit.clear();
  if (record.goal?.status === 'active' && !limit.isSet) {
    if (!conversation.isLoaded) await session.loadConversation();
    pauseGoal(session, STOPPED);
  }
  if (!slot.isVacant || session.queue.prompts.length > 0) record.held = true;
  session.changed();
  const shells = session.shell.endAll();
  if (slot.run?.turnOpen) await slot.stopTurn();
  await Promise.all([slot.windDown(), shells]);
  await session.goals.settling;
  session.services.db.eventually(() => session.save());
  session.changed();
}

export async function end(session: SessionRunner): Promise<void> {
  const companions = [...session.services.companions];
  await Promise.all([
    stopWork(session),
    ...companions.map((each) => each.endFor(session.record.id)),
  ]);
}

export async function warm(session: SessionRunner): Promise<Catalog> {
  assertRunnable(session);
  return (await session.slot.ensure()).process.catalog();
}

export interface Update extends Partial<Choices> {
  title?: string;
  extraDirs?: string[];
}

export async function update(session: SessionRunner, change: Update): Promise<void> {
  const { record, slot, services } = session;
  const { title, model, effort, mode } = change;
  assertWithinCeiling(record, mode);
  if (record.sandbox && change.extraDirs) throw badRequest(NO_EXTRA_FOLDERS);
  const extraDirs = change.extraDirs && [...new Set(change.extraDirs.map(resolveFolder))];
  if (extraDirs) services.trust.assert([record.cwd, ...extraDirs]);
  if (model || effort || mode || extraDirs) assertWritable(session);
  await assertModeAllowed(record.sandbox?.home ?? record.cwd, mode, Boolean(record.sandbox));

  // A process cannot be made to give up a folder that it was started with.
  const started = slot.run?.process.launch.extraDirs ?? [];
  if (extraDirs && started.some((folder) => !extraDirs.includes(folder))) {
    if (!(await session.canWindDown())) {
      throw conflict(
        'That folder can be taken away only when no work runs. Stop or end the session first.',
      );
    }
    await slot.windDown();
  }

  const { process } = slot.run ?? {};
  // Changing the effort makes Claude Code read the folder's settings again.
  if (process && effort) assertRunnable(session);
  try {
    await process?.choose({ model, effort, mode });
    if (extraDirs) await process?.applyFolders(extraDirs);
    if (title) await process?.unlisted.rename(title);
  } catch (error) {
    throw badRequest(messageOf(error));
  }

  if (title) Object.assign(record, { title, titleSource: 'user' });
  if (model && model !== record.model) Object.assign(record, { model, actualModel: null });
  if (model) session.insights.noteChange();
  if (effort) record.effort = effort;
  if (mode) Object.assign(record, { mode, narrowedFrom: undefined });
  record.unchosen = record.unchosen.filter((choice) => change[choice] === undefined);
  if (extraDirs) record.extraDirs = extraDirs;
  const bypassChanged = mode && (mode === 'bypassPermissions') !== process?.canBypass;
  if (!slot.isVacant && (extraDirs || bypassChanged)) slot.isOutdated = true;
  session.save();
  session.changed();
}

export function markSeen(session: SessionRunner, unread = false): void {
  const { record } = session;
  record.unread = unread;
  if (session.view().state === 'done' && !unread) record.seenAt = session.view().lastActivityAt;
  session.changed();
}

export async function setKeep(session: SessionRunner, keep: boolean): Promise<void> {
  const { record, conversation, services } = session;
  record.keep = keep;
  session.save();
  for (const path of conversation.stored.transcripts()) {
    await (isKept(record) ? services.keeper.keep(path) : services.keeper.release(path));
  }
}

/** Makes a running process take up its settings files as they are; false if they lack trust. */
export async function reloadSettings({ slot, record, place }: SessionRunner): Promise<boolean> {
  // A sandbox reads none of them, and must not be waited for.
  if (record.sandbox) return true;
  if (slot.run && !place.isTrusted()) return false;
  await slot.run?.process.applyFolders(record.extraDirs).catch(logFailure('Reloading settings'));
  return true;
}
