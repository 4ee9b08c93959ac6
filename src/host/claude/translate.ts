import { randomUUID } from 'node:crypto';
import type {
  SDKAssistantMessage,
  SDKMessage,
  SDKPartialAssistantMessage,
  SDKRateLimitInfo,
  SDKResultMessage,
  SDKUserMessage,
} from '@anthropic-ai/claude-agent-sdk';
import type { Mode } from '../../contract/choices.ts';
import type { PlanLimit } from '../../contract/history.ts';
import type { Task } from '../../contract/insights.ts';
import type { Item, Turn } from '../../contract/items.ts';
import type { Session } from '../../contract/sessions.ts';
import { oneLine } from '../../core/format.ts';
import { tokensOf } from '../../core/prices.ts';
import { noticeItem, retryText } from '../../core/timeline/make-item.ts';
import { type TranscriptRecord, textsOf, type Usage } from '../../core/timeline/record.ts';
import { parseTokenTotals, type TokenTotals } from './model-usage.ts';

export interface TurnResult {
  type: 'result';
  /** Empty for a turn that nobody asked for, as when a subagent reports. */
  promptIds: string[];
  turn: Omit<Turn, 'costUsd'>;
  /** Since the conversation began, or was last cleared. */
  totalCostUsd: number;
  tokenTotals: TokenTotals;
  /** The error, or what a slash command printed. */
  text: string;
  /** The slash command that Claude Code answered by itself. */
  command: string | undefined;
  /** The turn ended without a request to the model. */
  isLocal: boolean;
}

/** What a `claude` process reports, in Ropewalk's terms. */
export type ClaudeEvent =
  | TurnResult
  /** A message that the transcript gets too. */
  | { type: 'record'; record: TranscriptRecord; parentId: string | null; replaces: string[] }
  | { type: 'notice'; item: Item }
  | { type: 'delta'; kind: 'assistant' | 'thinking'; text: string }
  | { type: 'model-call'; inputTokens: number }
  | { type: 'model-done'; outputTokens: number }
  | { type: 'prompt'; id: string; phase: 'started' | 'over' }
  | { type: 'busy'; busy: boolean }
  | { type: 'background'; tasks: Session['background'] }
  | { type: 'task'; id: string; change: Partial<Task> }
  | { type: 'task-report'; toolId: string; ok: boolean; summary: string }
  | { type: 'activity'; text: string | null }
  | { type: 'limit'; limit: PlanLimit }
  /** When the usage limit that is refusing requests resets, if one is. */
  | { type: 'quota'; blockedUntil: number | null }
  /** Whether requests are past the plan's limit, and paid from usage credits. */
  | { type: 'overage'; isInUse: boolean }
  /** A 429 has ended the turn. */
  | { type: 'rate-limited' }
  /** Claude Code keeps the turn open until then. */
  | { type: 'waiting-for-limit'; resetsAt: number }
  | { type: 'goal-not-met'; feedback: string }
  /** By a Stop hook other than the goal's. */
  | { type: 'stop-refused'; feedback: string }
  | { type: 'model'; model: string }
  /** After a refusal, the session continues on `model`, and `retractedIds` are void. */
  | { type: 'model-fallback'; model: string; retractedIds: string[] }
  | { type: 'plugin-error'; plugin: string; text: string }
  | { type: 'mode'; mode: Mode };

/** Missing from the SDK's types. */
interface CommandLifecycle {
  type: 'command_lifecycle';
  command_uuid: string;
  state: string;
}

interface UnlistedFields {
  isReplay?: boolean;
  goal_not_met?: boolean;
  api_error_params?: { rate_limit_info?: SDKRateLimitInfo };
  local_command_source?: string;
  tool_result_meta?: { permission_decision?: { decision?: string } }[];
}

function inputTokens(usage: Usage): number {
  const { input, cacheRead, cacheWrite } = tokensOf(usage);
  return input + cacheRead + cacheWrite;
}

const noticeEvent = (item: Item): ClaudeEvent => ({ type: 'notice', item });

function quotaEvent(info: SDKRateLimitInfo | undefined): ClaudeEvent {
  const isBlocked = info?.status === 'rejected' && !info.isUsingOverage;
  const blockedUntil = isBlocked && info.resetsAt ? info.resetsAt * 1000 : null;
  return { type: 'quota', blockedUntil };
}

const TASK_KINDS: Record<string, Task['kind']> = { local_bash: 'shell', local_agent: 'agent' };

const PROGRESS_CHARACTERS = 200;
const HOOK_ERROR_CHARACTERS = 1000;

const SIGN_IN_HELP = 'To sign in, run `claude` in a terminal. `ropewalk doctor` says more.';

function fromMessage(
  message: (SDKAssistantMessage | SDKUserMessage) & UnlistedFields,
): ClaudeEvent[] {
  // A command's output is taken from its result, as this copy is repeated after a compaction.
  if (message.isReplay || message.local_command_source !== undefined) return [];
  const record = {
    type: message.type,
    uuid: message.uuid,
    timestamp: message.timestamp ?? new Date().toISOString(),
    message: message.message,
  } as TranscriptRecord;
  const parentId = message.parent_tool_use_id;
  if (message.type === 'user') {
    record.isMeta = message.isSynthetic;
    record.toolUseResult = message.tool_use_result as TranscriptRecord['toolUseResult'];
    record.permissionDecision = message.tool_result_meta?.[0]?.permission_decision;
    const feedback = message.isSynthetic ? textsOf(record.message?.content).join('\n') : '';
    if (message.goal_not_met) return [{ type: 'goal-not-met', feedback }];
    if (!parentId && feedback.startsWith('Stop hook feedback:'))
      return [{ type: 'stop-refused', feedback }];
    return [{ type: 'record', record, parentId, replaces: [] }];
  }
  record.isApiErrorMessage = message.error !== undefined;
  const events: ClaudeEvent[] = [
    { type: 'record', record, parentId, replaces: message.supersedes ?? [] },
  ];
  if (message.error === 'rate_limit' && !parentId) {
    // A `rate_limit_event` says the same, but not always before the turn's result.
    if (message.api_error_params) events.push(quotaEvent(message.api_error_params.rate_limit_info));
    events.push({ type: 'rate-limited' });
  }
  if (message.error === 'authentication_failed') {
    events.push(noticeEvent(noticeItem(randomUUID(), Date.now(), 'info', SIGN_IN_HELP)));
  }
  return events;
}

function fromStream({ event, parent_tool_use_id }: SDKPartialAssistantMessage): ClaudeEvent[] {
  if (parent_tool_use_id) return [];
  if (event.type === 'message_start') {
    return [{ type: 'model-call', inputTokens: inputTokens(event.message.usage) }];
  }
  if (event.type === 'message_delta') {
    return [{ type: 'model-done', outputTokens: event.usage.output_tokens }];
  }
  if (event.type !== 'content_block_delta') return [];
  const { delta } = event;
  if (delta.type === 'text_delta') return [{ type: 'delta', kind: 'assistant', text: delta.text }];
  if (delta.type !== 'thinking_delta') return [];
  return [{ type: 'delta', kind: 'thinking', text: delta.thinking }];
}

function fromResult(result: SDKResultMessage): TurnResult {
  const interrupted = result.terminal_reason?.startsWith('aborted');
  return {
    type: 'result',
    promptIds: result.user_message_uuids ?? [],
    turn: {
      durationMs: result.duration_ms,
      inputTokens: inputTokens(result.usage),
      outputTokens: result.usage.output_tokens,
      outcome: interrupted ? 'interrupted' : result.is_error ? 'failed' : 'completed',
    },
    totalCostUsd: result.total_cost_usd,
    tokenTotals: parseTokenTotals(result.modelUsage),
    text: result.subtype === 'success' ? result.result : result.errors.join('\n'),
    command: result.subtype === 'success' ? result.local_command : undefined,
    isLocal: result.subtype === 'success' && result.num_turns === 0,
  };
}

function fromSystem(message: Extract<SDKMessage, { type: 'system' }>): ClaudeEvent[] {
  const notice = (kind: Item['notice'], text: string) =>
    noticeEvent(noticeItem(message.uuid, Date.now(), kind, text));
  switch (message.subtype) {
    case 'init':
      return [
        { type: 'model', model: message.model },
        { type: 'mode', mode: message.permissionMode },
        ...(message.plugin_errors ?? []).map(({ plugin, message: text }) => ({
          type: 'plugin-error' as const,
          plugin,
          text,
        })),
      ];
    case 'status':
      if (message.compact_error) {
        return [
          { type: 'activity', text: null },
          notice('info', `Compaction failed: ${message.compact_error}`),
        ];
      }
      if (message.permissionMode) return [{ type: 'mode', mode: message.permissionMode }];
      if (message.status === 'requesting') return [];
      return [{ type: 'activity', text: message.status === 'compacting' ? 'Compacting' : null }];
    case 'session_state_changed':
      return [{ type: 'busy', busy: message.state !== 'idle' }];
    case 'background_tasks_changed': {
      const tasks = message.tasks
        .filter((task) => !task.ambient)
        .map(({ task_id, description }) => ({ id: task_id, description }));
      return [{ type: 'background', tasks }];
    }
    case 'api_retry': {
      const { error_status, error, retry_delay_ms, attempt, max_retries, usage_limit } = message;
      if (usage_limit)
        return [{ type: 'waiting-for-limit', resetsAt: usage_limit.resets_at * 1000 }];
      const cause = error_status
        ? `${error_status} ${error.replaceAll('_', ' ')}`
        : 'no connection';
      return [
        { type: 'activity', text: 'Retrying' },
        notice('retry', retryText(cause, retry_delay_ms, attempt, max_retries)),
      ];
    }
    case 'task_notification': {
      const { task_id: id, tool_use_id: toolId, status, summary } = message;
      const events: ClaudeEvent[] = [{ type: 'task', id, change: { status } }];
      if (toolId) events.push({ type: 'task-report', toolId, ok: status === 'completed', summary });
      return events;
    }
    case 'task_started': {
      const { task_id: id, tool_use_id: itemId = null, description, task_type = '' } = message;
      const kind = TASK_KINDS[task_type] ?? 'other';
      return [{ type: 'task', id, change: { kind, itemId, description } }];
    }
    case 'task_progress': {
      const { task_id: id, summary, description, usage } = message;
      const progress = {
        text: oneLine(summary ?? description, PROGRESS_CHARACTERS),
        tokens: usage.total_tokens,
        toolCalls: usage.tool_uses,
      };
      return [{ type: 'task', id, change: { progress } }];
    }
    case 'notification':
      return [notice('info', message.text)];
    case 'hook_response': {
      if (message.outcome !== 'error') return [];
      const detail = oneLine(message.stderr || message.output, HOOK_ERROR_CHARACTERS);
      return [notice('info', `The hook ${message.hook_name} failed. ${detail}`.trim())];
    }
    case 'plugin_install': {
      const { status, name = 'a plugin', error = '' } = message;
      if (status !== 'failed') return [];
      return [notice('info', `Installing ${name} failed. ${error}`.trim())];
    }
    case 'memory_recall': {
      const paths = message.memories.map(({ path }) => path).join(', ');
      return [notice('info', `Recalled from memory: ${paths}`)];
    }
    case 'model_refusal_fallback': {
      // A side question's fallback leaves the session's model as it is.
      if (message.scope === 'local') return [];
      const { fallback_model: model, retracted_message_uuids: retractedIds = [] } = message;
      return [{ type: 'model-fallback', model, retractedIds }, notice('info', message.content)];
    }
    case 'compact_boundary':
      return [notice('compacted', 'Conversation compacted')];
    case 'local_command_output':
      return [notice('output', message.content)];
    case 'informational':
      return message.level === 'info' ? [] : [notice('info', message.content)];
    default:
      return [];
  }
}

interface UnlistedWindows {
  unifiedWindows?: Record<string, { utilization?: number; resetsAt?: number }>;
}

/** It names the window that is closest to its limit, and can list the others. */
function fromRateLimit(info: SDKRateLimitInfo & UnlistedWindows): ClaudeEvent[] {
  const windows = {
    ...(info.rateLimitType && { [info.rateLimitType]: info }),
    ...info.unifiedWindows,
  };
  const limits = Object.entries(windows).map(
    ([window, { utilization, resetsAt }]): ClaudeEvent => ({
      type: 'limit',
      limit: {
        window,
        used: utilization ?? null,
        status: window === info.rateLimitType ? info.status : 'allowed',
        resetsAt: resetsAt ? resetsAt * 1000 : null,
        reportedAt: Date.now(),
      },
    }),
  );
  const isInUse = Boolean(info.isUsingOverage || info.overageInUse);
  return [...limits, quotaEvent(info), { type: 'overage', isInUse }];
}

/** `translate.test.ts` lists each message kind that yields no event, with the reason. */
export function translate(message: SDKMessage | CommandLifecycle): ClaudeEvent[] {
  switch (message.type) {
    case 'stream_event':
      return fromStream(message);
    case 'assistant':
    case 'user':
      return fromMessage(message);
    case 'result':
      return [fromResult(message)];
    case 'system':
      return fromSystem(message);
    case 'rate_limit_event':
      return fromRateLimit(message.rate_limit_info);
    case 'auth_status': {
      // Sign-in tools print their prompts to stderr while they run.
      if (message.isAuthenticating || !message.error) return [];
      const text = `Refreshing credentials failed: ${message.error}`;
      return [noticeEvent(noticeItem(message.uuid, Date.now(), 'info', text))];
    }
    case 'command_lifecycle': {
      const { command_uuid: id, state } = message;
      if (state === 'queued') return [];
      return [{ type: 'prompt', id, phase: state === 'started' ? 'started' : 'over' }];
    }
    default:
      return [];
  }
}
