// What can be done with the brief in a draft.
import { flushSync } from 'react-dom';
import { untilAnswered } from '../../../client/retry.ts';
import type { Brief } from '../../../contract/briefs.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { interviewText } from '../../../core/brief/interview.ts';
import {
  briefProblem,
  EMPTY_BRIEF,
  goalProblem,
  isBlank,
  parseBrief,
  renderBrief,
  renderParts,
  tidyBrief,
} from '../../../core/brief/text.ts';
import { api, useConnection } from '../../hub.ts';
import { toast } from '../../ui/toast.ts';
import { focusComposer } from '../composer/box.ts';
import { isShell } from '../composer/content.ts';
import { changeDraft, draftOf, takeDraft } from '../composer/drafts.ts';
import type { Message } from '../composer/outbox.ts';
import { hasWorkAhead, sendFrom } from '../composer/sending.ts';
import type { Pane } from '../conversation/pane.ts';
import { goalOf } from '../goal/draft.ts';
import { sessionsOf } from '../sessions/store.ts';
import { isOwner } from '../sign-in/role.ts';
import { type BriefDraft, hasGoalDetails } from './draft.ts';

export function changeBrief(key: string, change: Partial<BriefDraft>): void {
  const { brief = { parts: EMPTY_BRIEF, isOpen: true } } = draftOf(key);
  changeDraft(key, { brief: { ...brief, ...change }, problem: undefined });
}

/** Sets the form's content, and offers to undo that if it had any. */
function setBrief(key: string, next: Omit<BriefDraft, 'isOpen'>): void {
  const { brief: old } = draftOf(key);
  changeDraft(key, { brief: { ...next, isOpen: true }, problem: undefined });
  if (!old || isBlank(old.parts)) return;
  const undo = { title: 'Undo', run: () => changeDraft(key, { brief: { ...old, isOpen: true } }) };
  toast(isBlank(next.parts) ? 'Cleared the brief' : 'Replaced the brief in the form', undo);
}

export const clearBrief = (key: string) => setBrief(key, { parts: EMPTY_BRIEF });

/** Shows a brief in the form. The form's check and caps stay, since a brief has none. */
export function replaceBrief(key: string, next: Omit<BriefDraft, 'isOpen'>): void {
  const { brief: old } = draftOf(key);
  const details = old?.goal ?? old?.inactiveGoal ?? next.goal;
  const isGoalOn = Boolean('goal' in next ? next.goal : old?.goal);
  setBrief(key, { ...next, ...(isGoalOn ? { goal: details } : { inactiveGoal: details }) });
}

const toDraft = ({ name, brief }: { name: string; brief: Brief }) => ({
  name,
  parts: brief,
  savedParts: brief,
});

export async function openSaved(key: string, name: string): Promise<void> {
  replaceBrief(key, toDraft(await untilAnswered(() => api.briefs.get({ name }))));
}

async function fillFrom(key: string, text: string): Promise<void> {
  const mayBeName = text.length <= LIMITS.briefNameCharacters && isOwner();
  const canAsk = mayBeName && useConnection.getState().state === 'open';
  const saved = canAsk && (await api.briefs.get({ name: text }).catch(() => undefined));
  replaceBrief(key, saved ? toDraft(saved) : { parts: parseBrief(text) });
}

/** What was typed in the message box begins the brief, unless there is one already. */
function adoptTypedText(key: string): void {
  const { text, pastes, brief } = draftOf(key);
  if (brief || pastes.length > 0 || isShell(text)) return changeBrief(key, { isOpen: true });
  changeDraft(key, { text: '', brief: { parts: parseBrief(text), isOpen: true } });
}

export async function openBrief(key: string, argument = ''): Promise<void> {
  if (argument) await fillFrom(key, argument);
  else adoptTypedText(key);
  focusComposer();
}

function backToMessage(key: string, change: Parameters<typeof changeDraft>[1]): void {
  flushSync(() => changeDraft(key, { ...change, problem: undefined }));
  focusComposer();
}

export function closeBrief(key: string): void {
  const { brief } = draftOf(key);
  const isKept = brief && (!isBlank(brief.parts) || hasGoalDetails(brief.goal));
  backToMessage(key, { brief: isKept ? { ...brief, isOpen: false } : undefined });
}

const sessionsIn = ({ sessionId }: Pane) => sessionsOf(sessionId ? [sessionId] : []);
const isBusy = (pane: Pane) => sessionsIn(pane).some(hasWorkAhead);

/** Hands the form, with the draft's files, to the outbox, which gives it back if it is refused. */
function sendInPlaceOfForm(pane: Pane, message: Pick<Message, 'text' | 'goal'>): void {
  const { brief, files } = draftOf(pane.draftKey);
  sendFrom(pane, { ...message, brief, files, pastes: [] }, isBusy(pane));
  backToMessage(pane.draftKey, { brief: undefined, files: [] });
}

export const sendingProblem = (parts: Brief, asGoal: boolean) =>
  briefProblem(parts) ?? (asGoal ? goalProblem(parts) : undefined);

export function sendBrief(pane: Pane): void {
  const { brief } = draftOf(pane.draftKey);
  if (!brief) return;
  const problem = sendingProblem(brief.parts, brief.goal !== undefined);
  if (problem) return changeDraft(pane.draftKey, { problem });
  const condition = tidyBrief(brief.parts).doneWhen;
  const goal = brief.goal && goalOf({ ...brief.goal, condition });
  sendInPlaceOfForm(pane, { text: renderBrief(brief.parts), goal });
}

/** Claude starts from what is in view: the form so far, or else the message box. */
export function askForInterview(pane: Pane): void {
  // The goal would keep sending Claude back to work that an interview refuses.
  if (sessionsIn(pane).some(({ goal }) => goal?.status === 'active')) {
    return changeDraft(pane.draftKey, { problem: 'Pause or clear the goal before an interview.' });
  }
  const { brief } = draftOf(pane.draftKey);
  if (!brief?.isOpen) {
    const typed = takeDraft(pane.draftKey);
    return sendFrom(pane, { ...typed, text: interviewText(typed.text) }, isBusy(pane));
  }
  const hasOnlyOutcome = isBlank({ ...brief.parts, outcome: '' });
  const topic = hasOnlyOutcome ? brief.parts.outcome : renderParts(brief.parts);
  sendInPlaceOfForm(pane, { text: interviewText(topic) });
}
