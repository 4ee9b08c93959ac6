import type { Attachment, Hunk, Item, Todo, Tool } from '../../contract/items.ts';

/** How a tool call ended; or, while `running`, that it went on in the background. */
export interface ToolResult {
  type: 'result';
  toolId: string;
  status: Tool['status'];
  output: string;
  /** Where Claude Code kept only the start in the transcript. */
  fullLength?: number;
  hunks?: Hunk[];
  images?: Attachment[];
  /** The id of the to-do that it made. */
  taskId?: string;
}

/** A fact about a conversation. The live stream and the transcript both come down to these. */
export type TimelineEvent =
  /** A complete item. One that is known already is a replay, and is ignored. */
  | { type: 'item'; item: Item }
  /** An item as it is now, known or not. */
  | { type: 'replace'; item: Item }
  | ToolResult
  /** Work in the background has finished. */
  | { type: 'report'; toolId: string; ok: boolean; output: string }
  /** Applies only while the call is unfinished. */
  | { type: 'progress'; toolId: string; status: 'running' | 'waiting' }
  /** What the user's latest shell command printed. */
  | { type: 'shell-output'; output: string }
  /** More of the block that is streaming, which `id` names if it is the first of it. */
  | { type: 'delta'; id: string; kind: 'assistant' | 'thinking'; text: string; at: number }
  /** The model starts over, so a block that never finished is void. */
  | { type: 'restart' }
  | { type: 'plan'; plan: Todo[] }
  | { type: 'retract'; ids: string[] }
  /** Nothing unfinished will finish. The user's `shells` do not depend on Claude Code. */
  | { type: 'halt'; shells: boolean };
