import type { Rest } from '../../contract/families.ts';
import type { Item } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import { cut, plural } from '../../core/format.ts';
import { logFailure } from '../../node/log.ts';
import { masked } from '../mod-safety/hidden-text.ts';
import { isCloud } from '../sandbox/sandboxes.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { getFailure, getWorkOutcome } from '../sessions/work-outcome.ts';

/** Leaves room for a cause, for saying that it was cut, and for where the work is. */
const ANSWER_CHARACTERS = LIMITS.reportCharacters - 1500;
const CAUSE_CHARACTERS = 600;
const MOST_ANSWERS = 5;
const FILING_PATIENCE_MS = 30_000;

const rests = (session: SessionRunner) =>
  ['done', 'idle', 'failed'].includes(session.view().state) && !session.isBusy;

function shortened(text: string, characters: number): string {
  if (text.length <= characters) return text;
  return `${cut(text, characters)}\n[Cut short. read_session has the rest.]`;
}

/** The items that follow each message from that time on, and always those of the last. */
function turnsSince(items: Item[], since: number): Item[][] {
  let turns: Item[][] = [[]];
  let startedAt = 0;
  for (const item of items.filter(({ parentId }) => !parentId)) {
    if (item.kind === 'user') {
      turns = startedAt < since ? [[]] : [...turns, []];
      startedAt = item.at;
    }
    turns.at(-1)?.push(item);
  }
  return turns;
}

/** A message that waited behind the brief must not take the place of the brief's answer. */
function answersIn(turns: Item[][]): string {
  const answers = turns
    .flatMap((items) => items.findLast(({ kind }) => kind === 'assistant')?.text ?? [])
    .slice(-MOST_ANSWERS);
  const share = Math.floor(ANSWER_CHARACTERS / answers.length);
  return answers.map((text) => shortened(text, share)).join('\n\nThen, to its next message:\n');
}

function endingOf(
  { record, queue, services }: SessionRunner,
  turns: Item[][],
): Pick<Rest, 'outcome' | 'text'> {
  const shown = <T>(value: T) => masked(services.db, record, value);
  const answer = answersIn(shown(turns));
  const endedBy = (outcome: Rest['outcome'], cause: string) => ({
    outcome,
    text: cut(shown(cause), CAUSE_CHARACTERS) + (answer && `\n\nIts last words: ${answer}`),
  });
  const turnOutcome = turns.at(-1)?.findLast(({ turn }) => turn)?.turn?.outcome;
  const outcome = getWorkOutcome(record, turnOutcome, queue.prompts.length) ?? 'stopped';
  if (outcome === 'done') return { outcome, text: answer };
  const { status, reason } = record.goal ?? {};
  const stopCause =
    status === 'paused' && turnOutcome === 'completed'
      ? `Its goal is paused. ${reason ?? ''}`.trim()
      : 'It was stopped before it had finished.';
  return endedBy(outcome, getFailure(record) ?? stopCause);
}

async function whereaboutsOf(session: SessionRunner): Promise<string | null> {
  const { sandbox, briefing } = session.record;
  if (sandbox) {
    const copies = briefing?.keepsFiles ? ", and go to the project's Library" : '';
    return `Any files that it changed are in its own sandbox${copies}.`;
  }
  const worktree = await session.services.worktrees.get(session);
  if (!worktree || worktree.removed) return null;
  const { path, branch, commitsToMerge, uncommittedFiles } = worktree;
  if (commitsToMerge + uncommittedFiles === 0) return null;
  const commits = `${plural(commitsToMerge, 'commit')} to merge`;
  const files = plural(uncommittedFiles, 'uncommitted file');
  return `Its work is on the branch ${branch ?? '(none)'}, in ${path}: ${commits}, ${files}.`;
}

/** So that a thread's files are in the Library when its report is read. */
async function fileWhatItMade({ madeFiles, services, record }: SessionRunner): Promise<void> {
  await madeFiles.gather();
  await services.hubCalls.untilAnswered(record.id, AbortSignal.timeout(FILING_PATIENCE_MS));
}

async function letGo(session: SessionRunner): Promise<void> {
  await session.windDownIfIdle();
  if (isCloud(session)) session.place.idle.release();
}

/** How a session's work ended, or null while any goes on. */
export async function restOf(
  session: SessionRunner,
  { release, since = 0 }: { release: boolean; since?: number },
): Promise<Rest | null> {
  if (!rests(session)) return null;
  const [conversation, whereabouts] = await Promise.all([
    session.loadConversation(),
    // A broken checkout must not keep the parent from hearing.
    whereaboutsOf(session).catch(() => null),
    fileWhatItMade(session),
  ]);
  if (!rests(session)) return null;
  const ending = endingOf(session, turnsSince(conversation.latest().items, since));
  if (release) letGo(session).catch(logFailure('Winding down'));
  const { lastActivityAt: at, usage } = session.view();
  return { ...ending, whereabouts, at, costUsd: usage.costUsd };
}
