import type { Item, Tool, Turn } from '../../contract/items.ts';
import { cut, formatCost, formatDuration, formatTokens } from '../format.ts';

export const SHELL_TOOL = 'Shell';

export const isSubagent = (item: Item): boolean =>
  item.tool?.name === 'Agent' || item.tool?.name === 'Task';

export const isUnfinished = (item: Item): boolean =>
  item.tool?.status === 'running' || item.tool?.status === 'waiting';

/** The input fields that say the most about a call, best first. */
const TELLING_FIELDS = [
  'command',
  'file_path',
  'notebook_path',
  'pattern',
  'url',
  'query',
  'subject',
  'description',
  'skill',
  'path',
  'prompt',
];

const SUMMARY_CHARACTERS = 2000;

export function summarizeInput(input: Tool['input']): string {
  const question: unknown = Array.isArray(input.questions) && input.questions[0]?.question;
  const candidates = [
    ...TELLING_FIELDS.map((field) => input[field]),
    question,
    ...Object.values(input),
  ];
  const summary = candidates.find((value) => typeof value === 'string' && value !== '');
  return typeof summary === 'string' ? cut(summary, SUMMARY_CHARACTERS) : '';
}

export function toolItem(id: string, at: number, name: string, input: Tool['input']): Item {
  return {
    id,
    kind: 'tool',
    text: summarizeInput(input),
    at,
    tool: { name, input, output: '', outputLength: 0, status: 'running' },
  };
}

export function noticeItem(id: string, at: number, notice: Item['notice'], text: string): Item {
  return { id, kind: 'notice', text, at, notice };
}

export function turnItem(id: string, at: number, turn: Turn): Item {
  const text = [
    formatDuration(turn.durationMs),
    formatCost(turn.costUsd),
    `${formatTokens(turn.inputTokens + turn.outputTokens)} tokens`,
  ].join(' · ');
  return { id, kind: 'turn', text, at, turn };
}

export function retryText(cause: string, delayMs: number, attempt: number, limit: number): string {
  return `API error: ${cause}. Retrying in ${formatDuration(delayMs)} (${attempt} of ${limit}).`;
}
