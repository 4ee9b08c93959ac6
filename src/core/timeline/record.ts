import type { Hunk } from '../../contract/items.ts';

/**
 * A line of a Claude Code transcript, as far as Ropewalk reads it. The format is undocumented and
 * has changed often, so every field may be missing. Live messages are put in this shape too.
 */
export interface TranscriptRecord {
  type?: string;
  subtype?: string;
  uuid?: string;
  parentUuid?: string | null;
  timestamp?: string;
  entrypoint?: string;
  isMeta?: boolean;
  isSidechain?: boolean;
  isCompactSummary?: boolean;
  isApiErrorMessage?: boolean;
  message?: {
    id?: string;
    model?: string;
    content?: Content;
    stop_reason?: string | null;
    usage?: Usage;
  };
  sessionId?: string;
  cwd?: string;
  gitBranch?: string;
  customTitle?: string;
  aiTitle?: string;
  toolUseResult?: ToolDetails;
  permissionDecision?: { decision?: string };
  toolDenialKind?: string;
  origin?: MessageOrigin;
  /** A mod's message without the text that Claude Code wraps it in. */
  pluginPrompt?: { text?: string };
  attachment?: {
    type?: string;
    prompt?: Content;
    source_uuid?: string;
    origin?: MessageOrigin;
  } & GoalStatus;
  content?: unknown;
  level?: string;
  durationMs?: number;
  error?: { status?: number; formatted?: string };
  retryAttempt?: number;
  maxRetries?: number;
  retryInMs?: number;
  totalCostUSD?: number;
  modelUsage?: unknown;
}

/** Who wrote a message in the user's role. */
export interface MessageOrigin {
  kind?: string;
  name?: string;
  server?: string;
  from?: string;
}

interface GoalStatus {
  condition?: string;
  met?: boolean;
  failed?: boolean;
  sentinel?: boolean;
  reason?: string;
}

export interface Usage {
  input_tokens?: number | null;
  output_tokens?: number;
  cache_read_input_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
  cache_creation?: { ephemeral_1h_input_tokens?: number } | null;
}

export type Content = string | Block[];

export interface Block {
  type?: string;
  text?: string;
  thinking?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  content?: Content;
  is_error?: boolean;
  source?: { media_type?: string; data?: string };
}

/** What a tool reported besides the text that the model reads. */
export interface ToolDetails {
  status?: string;
  agentId?: string;
  structuredPatch?: Hunk[];
  task?: { id?: string };
  message?: unknown;
  worktreePath?: string;
  originalCwd?: string;
  persistedOutputPath?: string;
  persistedOutputSize?: number;
}

const TEXT_FIELDS = ['uuid', 'parentUuid', 'timestamp', 'sessionId'] as const;

/** Takes out the fields of another type that more than one reader would trip over. */
export function dropMistyped(record: TranscriptRecord): TranscriptRecord {
  for (const field of TEXT_FIELDS) {
    if (typeof (record[field] ?? '') !== 'string') delete record[field];
  }
  if (record.totalCostUSD && !Number.isFinite(record.totalCostUSD)) delete record.totalCostUSD;
  return record;
}

/** Far more than Claude Code puts in one message. Each can become an item, at a cost. */
const MAX_BLOCKS = 1000;

export function blocksOf(content: Content | undefined): Block[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  if (!Array.isArray(content)) return [];
  return content.slice(0, MAX_BLOCKS).filter((block) => typeof block?.type === 'string');
}

export function textsOf(content: Content | undefined): string[] {
  return blocksOf(content).flatMap((block) => (typeof block.text === 'string' ? [block.text] : []));
}

export function imagesOf(content: Content | undefined): Block[] {
  return blocksOf(content).filter(
    (block) => block.type === 'image' && typeof block.source?.data === 'string',
  );
}
