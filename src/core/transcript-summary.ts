import { projectOf, worktreeOf } from './folder-label.ts';
import { oneLine, textOr } from './format.ts';
import type { Ending } from './session-state.ts';
import type { TimelineEvent } from './timeline/events.ts';
import type { TranscriptRecord } from './timeline/record.ts';

/** What the session list needs of a transcript. Each part is absent until a record has told it. */
export interface Facts {
  /** From its start. */
  cwd?: string;
  entrypoint?: string;
  firstPrompt?: string;
  /** Stands in for a title where nothing was typed but slash commands. */
  firstText?: string;
  /** From its end. */
  lastCwd?: string;
  lastEntrypoint?: string;
  lastActivityAt?: number;
  ending?: Ending;
  /** The user interrupted its last turn. */
  wasStopped?: boolean;
  branch?: string;
  model?: string;
  customTitle?: string;
  aiTitle?: string;
}

const TITLE_CHARACTERS = 120;
const STILL_OPEN = new Set([null, undefined, 'tool_use', 'pause_turn']);

export function noteTitles(facts: Facts, { type, customTitle, aiTitle }: TranscriptRecord): void {
  const tidy = (title: unknown) => textOr(oneLine(textOr(title) ?? '', TITLE_CHARACTERS));
  if (type === 'custom-title') facts.customTitle ??= tidy(customTitle);
  if (type === 'ai-title') facts.aiTitle ??= tidy(aiTitle);
}

/** Call for records from the first on, until it returns true. */
export function noteFromStart(facts: Facts, record: TranscriptRecord, events: TimelineEvent[]) {
  if (record.isSidechain) return false;
  facts.cwd ??= textOr(record.cwd);
  facts.entrypoint ??= textOr(record.entrypoint);
  for (const event of events) {
    if (event.type !== 'item' || event.item.kind === 'notice') continue;
    const text = oneLine(event.item.text, TITLE_CHARACTERS) || 'Untitled';
    facts.firstText ??= text;
    if (event.item.kind === 'user' && !/^\/\S+$/.test(text)) facts.firstPrompt ??= text;
  }
  return facts.firstPrompt !== undefined && facts.cwd !== undefined;
}

const isInterruption = (event: TimelineEvent) =>
  event.type === 'item' && event.item.notice === 'interrupted';

function endingAt(record: TranscriptRecord, events: TimelineEvent[]): Ending | undefined {
  if (record.type === 'assistant') {
    if (record.isApiErrorMessage) return 'error';
    return STILL_OPEN.has(record.message?.stop_reason) ? 'open' : 'answered';
  }
  if (record.subtype === 'turn_duration' || record.subtype === 'stop_hook_summary')
    return 'answered';
  if (record.subtype === 'local_command') return 'answered';
  const last = events.at(-1);
  if (record.type !== 'user' || !last) return undefined;
  // An interruption, or the output of a command that the model is not asked about.
  const closes = last.type === 'item' && /^(interrupted|output)$/.test(last.item.notice ?? '');
  return closes || last.type === 'shell-output' ? 'answered' : 'open';
}

/** Call for records from the last back, until it returns true. */
export function noteFromEnd(facts: Facts, record: TranscriptRecord, events: TimelineEvent[]) {
  noteTitles(facts, record);
  const ending = record.isSidechain ? undefined : endingAt(record, events);
  if (!ending) return false;
  // The turn's closing note follows the error that ended it.
  if (ending === 'error' && facts.model === undefined && facts.ending === 'answered') {
    facts.ending = ending;
  }
  facts.ending ??= ending;
  if (record.type !== 'system') facts.wasStopped ??= events.some(isInterruption);
  facts.lastActivityAt ??= Date.parse(String(record.timestamp)) || undefined;
  facts.lastCwd ??= textOr(record.cwd);
  facts.lastEntrypoint ??= textOr(record.entrypoint);
  // Claude Code writes HEAD where there is no branch.
  if (record.gitBranch !== 'HEAD') facts.branch ??= textOr(record.gitBranch);
  if (record.type !== 'assistant') return false;
  if (record.message?.model !== '<synthetic>') facts.model ??= textOr(record.message?.model);
  return true;
}

/** Where it started, unless it has moved into or out of a worktree; a mere `cd` is no move. */
export function folderOf(
  { cwd, lastCwd }: Facts,
  findWorktree?: (path: string) => { path: string; project: string } | undefined,
): string | undefined {
  if (cwd === undefined || lastCwd === undefined || cwd === lastCwd) return cwd;
  const [from, to] = [cwd, lastCwd].map((path) => worktreeOf(path) ?? findWorktree?.(path)?.path);
  return from === to ? cwd : (to ?? findWorktree?.(cwd)?.project ?? projectOf(cwd));
}

export function titleOf(facts: Facts): string | undefined {
  return facts.customTitle ?? facts.aiTitle ?? facts.firstPrompt ?? facts.firstText;
}
