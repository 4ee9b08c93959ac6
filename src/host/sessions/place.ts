import type { Attachment } from '../../contract/items.ts';
import type { Content } from '../../core/timeline/record.ts';
import type { Program } from '../../node/platform/types.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import type { Launch } from '../claude/launch.ts';
import type { WorkEvent } from '../own-changes/turn-recorder.ts';
import type { Running } from '../processes/running.ts';
import type { Checkpoint } from '../snapshots/checkpoints.ts';

/** How to run something that a shell command only names. */
export interface Script {
  program: Program;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export type CheckpointWish = Pick<Checkpoint, 'itemId' | 'opensTurn'>;

/** Where a session works: a folder of this machine, or a sandbox. All else about it is the same. */
export interface Place {
  /** Something of it is held in memory, and so must the session be. */
  readonly isInUse: boolean;
  /** Whether its `claude` is taken at its word. One in a sandbox may have been taken over. */
  readonly isBelieved: boolean;
  /** Throws if the folder is gone, or brings what the user has not trusted. */
  assertUsable(): void;
  assertTrusted(): void;
  isTrusted(): boolean;
  /** The user has chosen "Always allow", and Claude Code is about to save these. */
  trustRules(rules: string[]): void;
  startClaude(launch: Omit<Launch, 'isTrusted'>): Promise<ClaudeProcess>;
  /** Where `claude` cannot read the host's own copy: makes another, and yields its path. */
  carryMod?: (mod: { name: string; hash: string }) => Promise<string>;
  /** Why a tool call must not run, whatever has been allowed. */
  refusalOf?: (tool: string, input: unknown) => string | undefined;
  spawnShell(command: string, script?: Script): Running;
  /** A message as Claude Code takes it. */
  toContent(text: string, attachments: Attachment[]): Promise<Content>;
  locate(claudeId: string): string | undefined;
  /** Brings the record's branch up to date. */
  noteBranch(): void;
  checkpoint(wish: CheckpointWish, onProblem: (problem: string) => void): void;
  /** Resolves once `event` is recorded. Never rejects. */
  recordWork(event: WorkEvent): Promise<void>;
  /** Resolves once the files may change. Never rejects. */
  settled(): Promise<void>;
  /** Names the folder's content. */
  tree(): Promise<string>;
  /** Called after every change of the session. */
  react(): void;
}
