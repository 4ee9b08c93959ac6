import type {
  CanUseTool,
  OnElicitation,
  PermissionRequestHookInput,
  PermissionResult,
  PermissionUpdate,
} from '@anthropic-ai/claude-agent-sdk';
import type { Answer, PendingRequest } from '../../contract/requests.ts';
import { rulePath } from './settings.ts';

/** Something that Claude Code needs a person for. */
export interface Ask extends Omit<PendingRequest, 'id' | 'expiresAt'> {
  /** Aborts when Claude Code no longer wants an answer. */
  signal: AbortSignal;
  /** Bypassing permissions would not have skipped it. */
  insistent: boolean;
}

/** A denial's `reason` is all that the model is told. */
export type AskPerson = (ask: Ask) => Promise<Answer>;

const KINDS: Record<string, Ask['kind']> = { AskUserQuestion: 'question', ExitPlanMode: 'plan' };
const EDIT_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);

type AddRules = Extract<PermissionUpdate, { type: 'addRules' }>;

/** Only rules: Claude Code's suggestions can also switch the mode or open up a folder. */
function rulesToOffer(...[tool, input, options]: Parameters<CanUseTool>): AddRules['rules'] {
  if (options.suppressAlwaysAllowRule || options.matchedAskRule) return [];
  const suggested = (options.suggestions ?? []).flatMap((update) =>
    update.type === 'addRules' && update.behavior === 'allow' ? update.rules : [],
  );
  const file = input.file_path ?? input.notebook_path;
  if (suggested.length > 0 || !EDIT_TOOLS.has(tool) || typeof file !== 'string') return suggested;
  return [{ toolName: 'Edit', ruleContent: rulePath(file) }];
}

const ruleText = ({ toolName, ruleContent }: AddRules['rules'][number]) =>
  ruleContent ? `${toolName}(${ruleContent})` : toolName;

export const toolGate =
  (askPerson: AskPerson): CanUseTool =>
  async (tool, input, options): Promise<PermissionResult> => {
    const kind = KINDS[tool] ?? 'permission';
    const rules = kind === 'permission' ? rulesToOffer(tool, input, options) : [];
    const answer = await askPerson({
      kind,
      tool,
      input,
      itemId: options.toolUseID,
      ...(kind === 'question' &&
        'plugin' in options &&
        typeof options.plugin === 'string' && { mod: options.plugin }),
      reason: options.decisionReason ?? null,
      ...(options.defaultToNo && { defaultToNo: true }),
      rules: rules.map(ruleText),
      signal: options.signal,
      insistent: Boolean(options.matchedAskRule || options.defaultToNo),
    });
    if (answer.type === 'deny') return { behavior: 'deny', message: answer.reason ?? '' };
    if (answer.type === 'answer') {
      const answers = Object.entries(answer.values).map(([question, value]) => [
        question,
        [value].flat().join(', '),
      ]);
      return {
        behavior: 'allow',
        updatedInput: { ...input, answers: Object.fromEntries(answers) },
      };
    }
    const updates: PermissionUpdate[] = [];
    if (kind === 'plan') {
      updates.push({ type: 'setMode', mode: answer.mode ?? 'default', destination: 'session' });
    } else if (answer.always) {
      updates.push({ type: 'addRules', rules, behavior: 'allow', destination: 'localSettings' });
    }
    return { behavior: 'allow', updatedInput: input, updatedPermissions: updates };
  };

export type HookCall = PermissionRequestHookInput;

/** The same gate for a terminal's hook. Undefined leaves the request to the terminal's dialog. */
export async function hookGate(askPerson: AskPerson, call: HookCall, signal: AbortSignal) {
  if (KINDS[call.tool_name]) return undefined;
  const options = {
    signal,
    suggestions: call.permission_suggestions,
    toolUseID: '',
    requestId: '',
  };
  const gate = toolGate((ask) => askPerson({ ...ask, itemId: null }));
  const decision = await gate(String(call.tool_name), { ...(call.tool_input as object) }, options);
  if (signal.aborted) return undefined;
  // With an input, Claude Code would check the call anew, and ask again.
  const verdict = { ...decision, updatedInput: undefined };
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: verdict } };
}

export const elicitationGate =
  (askPerson: AskPerson): OnElicitation =>
  async ({ serverName, message, url, requestedSchema }, { signal }) => {
    const answer = await askPerson({
      kind: 'elicitation',
      tool: serverName,
      input: url === undefined ? { message, requestedSchema } : { message, url },
      itemId: null,
      reason: null,
      rules: [],
      signal,
      insistent: true,
    });
    if (answer.type === 'deny') return { action: 'decline' };
    if (url !== undefined) return { action: 'accept' };
    return { action: 'accept', content: answer.type === 'answer' ? answer.values : {} };
  };
