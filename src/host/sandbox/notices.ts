// What a sandbox has to tell the user, and Claude.
import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';
import { oneLine } from '../../core/format.ts';
import { leftOutNote } from '../../core/library/choose.ts';
import { noticeItem } from '../../core/timeline/make-item.ts';
import type { CloudSession } from './sandboxes.ts';

/** The user reads it now, and Claude with the next prompt. */
export function tell(session: CloudSession, text: string): void {
  const { conversation, queue, services } = session;
  services.db.eventually(() => {
    conversation.note(text);
    queue.remind(text.replaceAll('<', '‹'));
    session.save();
  });
}

export function reportOmittedCredentials(session: CloudSession, paths: string[]): void {
  if (paths.length === 0) return;
  const files = leftOutNote('that may hold credentials', paths);
  tell(
    session,
    `Not copied into the sandbox: ${files}. A new sandbox gets those that .worktreeinclude names.`,
  );
}

/** Each site is told once, and counted after that. */
export function tellRefusal(session: CloudSession, named: string, why: string): void {
  const { refusals } = session.record.sandbox;
  const [site, reason, at] = [oneLine(named, 300), oneLine(why, 300), Date.now()];
  const known = refusals.find((each) => each.site === site);
  if (known) Object.assign(known, { reason, at, count: known.count + 1 });
  else if (refusals.length < LIMITS.sandboxRefusals) {
    refusals.push({ site, reason, at, count: 1 });
    const text = `The sandbox was refused ${site}. ${reason}`;
    const item = { ...noticeItem(randomUUID(), at, 'refused', text), site };
    session.conversation.record({ type: 'item', item });
  }
  session.changed();
}

export interface Reopening {
  /** The sandbox is a new one, and not the last, taken up again. */
  isFresh: boolean;
  /** The last one vanished with work that was not saved. */
  wasLost: boolean;
}

function whatCameBack({ isFresh, wasLost }: Reopening, isSaved: boolean): string {
  if (!isFresh) return 'The sandbox was started again, with its files as they were.';
  if (!wasLost) return 'This is a fresh sandbox, with the conversation and the work restored.';
  const files = isSaved ? 'as they were last saved' : 'as they were at the start';
  return `The last sandbox vanished. This fresh one has the files ${files}; later changes are lost.`;
}

export function tellReopened(session: CloudSession, reopening: Reopening): void {
  const { stopped, savedAt, leftOut = [] } = session.record.sandbox;
  const names = stopped.splice(0);
  const text = [
    whatCameBack(reopening, savedAt !== null),
    reopening.isFresh &&
      leftOut.length > 0 &&
      `Left out, as caches of the set-up script or as sockets: ${oneLine(leftOut.join(', '), 1000)}.`,
    names.length > 0 && `Background work that stopped: ${names.join('; ')}.`,
    'No earlier process is running.',
  ]
    .filter(Boolean)
    .join(' ');
  tell(session, text);
}

export function tellProblem(session: CloudSession, text: string): void {
  const { record, conversation } = session;
  if (record.sandbox.problem === text) return;
  record.sandbox.problem = text;
  conversation.record({
    type: 'item',
    item: { id: randomUUID(), kind: 'error', text, at: Date.now() },
  });
}
