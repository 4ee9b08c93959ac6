import type { Briefing } from '../../contract/agents.ts';
import type { Mode, Origin } from '../../contract/choices.ts';
import type { Item, Todo, Turn } from '../../contract/items.ts';
import type { Session } from '../../contract/sessions.ts';
import type { ToolDetails } from '../../core/timeline/record.ts';
import type { Database } from '../../node/database.ts';
import type { LaunchChoices } from '../claude/settings.ts';
import type { ConversationSource } from '../conversation/stored-conversation.ts';
import { branchOf } from '../folders/repository.ts';
import type { GoalRecord } from '../goals/record.ts';
import type { Briefed } from '../projects/news.ts';
import type { SandboxRecord } from '../sandbox/record.ts';

export const UNTITLED = 'New session';

/** All that is kept of a session besides its messages and journal. */
export interface SessionRecord extends LaunchChoices, ConversationSource {
  id: string;
  origin: Origin;
  /** Claude conversations that rewinds made or put away. Those in `claudeIds` too are in use. */
  shelvedIds?: string[];
  extraDirs: string[];
  /** Of a found session: choices that the user's settings make when it first runs here. */
  unchosen: ('model' | 'effort')[];
  title: string;
  /** A later source replaces an earlier one, never the reverse. */
  titleSource: 'none' | 'prompt' | 'transcript' | 'model' | 'user';
  actualModel: string | null;
  account?: string;
  branch: string | null;
  lastActivityAt: number;
  usage: Session['usage'];
  plan: Todo[];
  unread: boolean;
  /** When the user last looked at what was written elsewhere. */
  seenAt: number;
  /** The user has pointed it at a renamed directory, so its transcript's `cwd` is out of date. */
  isRelocated?: boolean;
  /** It is pinned or filed. */
  keep: boolean;
  /** An error or a crash. `getFailure` adds the other ways in which work fails. */
  failure: string | null;
  /** Descriptions of the permission requests that timed out since the last prompt. */
  timedOutApprovals?: string[];
  lastTurnOutcome?: Turn['outcome'];
  /** Claude is interviewing the user, and may change nothing. */
  isInterview?: boolean;
  /** How many texts mods have hidden. */
  hiddenTexts?: number;
  /** The mods that have been shown what was said before they came. */
  screenedBy?: string;
  modsOff?: boolean;
  /** What it was last told of mods that are left out. */
  modNotice?: string;
  /** Queued messages wait for the user. */
  held: boolean;
  /** Work is running. If a host finds this at its start, the last one died under it. */
  busy: boolean;
  /** The disk was full after this time, so its transcript may lack lines. */
  gapsSince?: number;
  /** Absent if it has never had one here. */
  goal?: GoalRecord | null;
  /** A usage limit stopped it, and it goes on by itself at this time. */
  continuesAt?: number | null;
  /** Its last request was paid from usage credits. */
  isUsingOverage?: boolean;
  /** What the hub has told it of its part. */
  briefing?: Briefing;
  /** It is a fork, and its transcript records the system prompt of a part that it does not have. */
  hasOthersPrompt?: boolean;
  /** It has worked since then, and what it made is yet to be put aside for the Library. */
  filesOwedSince?: number;
  /** Its briefing came from the hub that this computer dials, and not from its own. */
  isBriefedByDialled?: boolean;
  /** The same of its last message. */
  isDrivenByDialled?: boolean;
  /** Those of the message that began its last turn; none for the user's own. */
  hops?: number;
  /** The last message that it took up. */
  messageId?: string;
  /** The first message, if a schedule or a trigger sent it. It has no sender, so that commands in it run. */
  automatedMessageId?: string;
  /** Of a project's conversation. */
  briefed?: Briefed;
  /** Of a child: its parent's mode, and its own before that narrowed it. */
  ceiling?: Mode;
  narrowedFrom?: Mode;
  /** Of a cloud session. Its `cwd` is then a path inside, which nothing here may touch. */
  sandbox?: SandboxRecord;
}

/** A session takes the id of its first Claude conversation, and keeps it through `/clear`. */
export function newRecord(
  id: string,
  cwd: string,
  extraDirs: string[],
  choices: LaunchChoices,
): SessionRecord {
  const now = Date.now();
  return {
    id,
    origin: 'ropewalk',
    claudeIds: [id],
    unchosen: [],
    cwd,
    extraDirs,
    model: choices.model,
    effort: choices.effort,
    mode: choices.mode,
    title: UNTITLED,
    titleSource: 'none',
    actualModel: null,
    branch: null,
    journalSince: now,
    lastActivityAt: now,
    usage: { tokens: 0, costUsd: 0, workMs: 0 },
    plan: [],
    unread: false,
    seenAt: 0,
    keep: false,
    failure: null,
    held: false,
    busy: false,
  };
}

/** What a new session is asked to be, wherever it runs. */
export interface Wishes {
  title?: string;
  mods?: boolean;
  briefing?: Briefing;
}

export function applyWishes(record: SessionRecord, { title, mods, briefing }: Wishes): void {
  record.briefing = briefing;
  record.ceiling = briefing?.ceiling;
  if (mods === false) record.modsOff = true;
  if (title) Object.assign(record, { title, titleSource: 'user' });
}

/** The `journalSince` of a session that has not run here. */
export const NEVER = Number.MAX_SAFE_INTEGER;

export const hasRunHere = (record: SessionRecord): boolean => record.journalSince !== NEVER;

/** Its transcripts are guarded against Claude Code's clean-up. */
export const isKept = (record: SessionRecord): boolean => record.keep || hasRunHere(record);

/** It has work that a new host must take up with no word from the user. */
export const hasWorkAhead = ({ goal, continuesAt }: SessionRecord): boolean =>
  goal?.status === 'active' || typeof continuesAt === 'number';

export const isFromPerson = (
  record: SessionRecord,
  { id, from }: Pick<Item, 'id' | 'from'>,
): boolean => !from && id !== record.automatedMessageId;

export const ownedIds = ({ claudeIds, shelvedIds = [] }: SessionRecord): string[] => [
  ...new Set([...claudeIds, ...shelvedIds]),
];

export const claudeIdOf = (record: SessionRecord): string => record.claudeIds.at(-1) ?? record.id;

/** Claude can move itself into a worktree, and back out. */
export function followWorktree(record: SessionRecord, result: ToolDetails | undefined): void {
  const { worktreePath, originalCwd, message } = result ?? {};
  // A subagent's result names its worktree too, and has no message.
  if (typeof worktreePath !== 'string' || typeof message !== 'string') return;
  record.cwd = originalCwd ?? worktreePath;
  record.branch = branchOf(record.cwd);
}

export function insertRecord(db: Database, record: SessionRecord, commandId: string): void {
  db.run('INSERT INTO sessions VALUES (?, ?, ?)', record.id, commandId, JSON.stringify(record));
}

export function saveRecord(db: Database, record: SessionRecord): void {
  const sql =
    'INSERT INTO sessions VALUES (?, NULL, ?) ON CONFLICT (id) DO UPDATE SET record = excluded.record';
  db.run(sql, record.id, JSON.stringify(record));
}

export function loadRecords(db: Database): SessionRecord[] {
  const rows = db.all<{ record: string }>('SELECT record FROM sessions');
  return rows.map((row) => JSON.parse(row.record) as SessionRecord);
}

export function sessionMadeBy(db: Database, commandId: string): string | undefined {
  return db.get<{ id: string }>('SELECT id FROM sessions WHERE command_id = ?', commandId)?.id;
}
