// Fails when an SDK upgrade adds a message kind that is neither translated nor listed as ignored.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { SDKMessage } from '@anthropic-ai/claude-agent-sdk';
import { expect, test } from 'vitest';
import { translate } from './translate.ts';

/** Each kind is `type` or `type/subtype`. The value is the reason. */
const IGNORED_KINDS: Record<string, string> = {
  conversation_reset: 'ClaudeProcess follows the new session id in the next init or result',
  prompt_suggestion: 'Sent only with the promptSuggestions option, which is off',
  tool_progress: "A heartbeat; the call's card already shows that it runs",
  tool_use_summary: 'The web client summarizes folded steps itself',
  'system/commands_changed': 'The SDK applies it to supportedCommands(), which the catalog reads',
  'system/control_request_progress': 'The response to the control request reports the outcome',
  'system/elicitation_complete': 'The user settles a URL elicitation in its form',
  'system/files_persisted': "Concerns uploads from Anthropic's hosted sessions",
  'system/hook_progress': 'hook_response reports a failure, with the whole output',
  'system/hook_started': 'hook_response reports a failure',
  'system/mirror_error': 'Sent only with the sessionStore option, which is off',
  'system/model_refusal_no_fallback': 'Has no text; an assistant error message follows',
  'system/permission_denied': "The call's tool result carries the denial and its reason",
  'system/session_writes_lost': 'Run detects a full disk itself, and repairs the transcript',
  'system/task_updated': 'task_notification and background_tasks_changed report the same changes',
  'system/thinking_tokens': 'An estimate; the stream has the thinking text and the exact count',
  'system/worker_shutting_down': "The process's exit is observed directly",
};

const usage = { input_tokens: 1, output_tokens: 1 };
const createNotice = (text: string) => ({ item: { text: expect.stringContaining(text) } });
const FAILED_RESULT: Sample = [
  { usage, is_error: true, errors: ['cause'] },
  { text: 'cause', turn: { outcome: 'failed' } },
];

type Sample = [messageFields: object, expectedEvent: object];

const HANDLED_KINDS: Record<string, Sample> = {
  assistant: [{ message: { content: 'text' } }, { type: 'record' }],
  auth_status: [{ isAuthenticating: false, error: 'expired' }, createNotice('expired')],
  rate_limit_event: [
    { rate_limit_info: { status: 'rejected', isUsingOverage: true } },
    { type: 'overage', isInUse: true },
  ],
  stream_event: [{ event: { type: 'message_delta', usage } }, { type: 'model-done' }],
  user: [{ message: { content: 'text' } }, { type: 'record' }],
  'result/success': [{ usage, result: 'answer' }, { text: 'answer' }],
  'result/error_during_execution': FAILED_RESULT,
  'result/error_max_budget_usd': FAILED_RESULT,
  'result/error_max_structured_output_retries': FAILED_RESULT,
  'result/error_max_turns': FAILED_RESULT,
  'system/api_retry': [{ error_status: 529, error: 'overloaded' }, createNotice('529')],
  'system/background_tasks_changed': [{ tasks: [] }, { type: 'background' }],
  'system/compact_boundary': [{}, createNotice('compacted')],
  'system/hook_response': [{ outcome: 'error', stderr: 'no jq' }, createNotice('no jq')],
  'system/informational': [{ level: 'warning', content: 'text' }, createNotice('text')],
  'system/init': [{ permissionMode: 'plan' }, { mode: 'plan' }],
  'system/local_command_output': [{ content: 'text' }, createNotice('text')],
  'system/memory_recall': [{ memories: [{ path: '/a.md' }] }, createNotice('/a.md')],
  'system/model_refusal_fallback': [{ content: 'Switched' }, createNotice('Switched')],
  'system/notification': [{ text: 'text' }, createNotice('text')],
  'system/plugin_install': [{ status: 'failed', error: 'offline' }, createNotice('offline')],
  'system/session_state_changed': [{ state: 'running' }, { busy: true }],
  'system/status': [{ status: null, compact_error: 'too long' }, createNotice('too long')],
  'system/task_notification': [{ status: 'failed' }, { change: { status: 'failed' } }],
  'system/task_progress': [
    { description: 'Reading', usage: { total_tokens: 9, tool_uses: 2 } },
    { change: { progress: { text: 'Reading', tokens: 9, toolCalls: 2 } } },
  ],
  'system/task_started': [{ task_type: 'local_bash' }, { change: { kind: 'shell' } }],
};

function readDeclarations(): string {
  const entryPath = createRequire(import.meta.url).resolve('@anthropic-ai/claude-agent-sdk');
  return readFileSync(join(dirname(entryPath), 'sdk.d.ts'), 'utf8');
}

/** The kinds of `typeName`, which is a union of named types or an object type. */
function listKinds(declarations: string, typeName: string): string[] {
  const pattern = new RegExp(`declare type ${typeName} = (\\{[^]*?^\\}|[^;]+)`, 'm');
  const body = pattern.exec(declarations)?.[1];
  if (!body) throw new Error(`sdk.d.ts declares no type ${typeName}`);
  if (!body.startsWith('{')) {
    return body.split('|').flatMap((member) => listKinds(declarations, member.trim()));
  }
  const readLiterals = (field: string) =>
    new RegExp(`^ {4}${field}: (.*);`, 'm').exec(body)?.[1].replaceAll("'", '').split(' | ');
  const [type] = readLiterals('type');
  return readLiterals('subtype')?.map((subtype) => `${type}/${subtype}`) ?? [type];
}

function translateKind(kind: string, fields = {}) {
  const [type, subtype] = kind.split('/');
  return translate({ type, subtype, ...fields } as SDKMessage);
}

test("each of the SDK's message kinds is handled or deliberately ignored", () => {
  const kinds = new Set(listKinds(readDeclarations(), 'SDKMessage'));
  const listedKinds = [...Object.keys(HANDLED_KINDS), ...Object.keys(IGNORED_KINDS)];
  expect([...kinds].sort()).toEqual(listedKinds.sort());
  expect(Object.keys(IGNORED_KINDS).flatMap((kind) => translateKind(kind))).toEqual([]);
});

test.each(Object.entries(HANDLED_KINDS))('%s is translated', (kind, [fields, expectedEvent]) => {
  expect(translateKind(kind, fields).at(-1)).toMatchObject(expectedEvent);
});
