import type { ChangedFile } from '../contract/changed-file.ts';
// Sessions, requests and items in words, for people at a terminal.
import type { FolderTrust } from '../contract/folders.ts';
import type { Item } from '../contract/items.ts';
import type { ModFile } from '../contract/mods.ts';
import type { PendingRequest } from '../contract/requests.ts';
import type { Session } from '../contract/sessions.ts';
import { STATUS_LETTERS } from '../core/changes.ts';
import { inTreeOrder } from '../core/family.ts';
import { formatAge, oneLine } from '../core/format.ts';
import { describeGoal } from '../core/goal/words.ts';
import { installsMod } from '../core/mods.ts';
import { describeSender } from '../core/sender.ts';
import { describeTimer } from '../core/timers.ts';
import { isHere } from './host-option.ts';
import { table } from './io.ts';
import { describeSource } from './mod-review.ts';

export const shortId = (id: string): string => id.slice(0, 8);

export const indent = (text: string, by = '  ') => text.replace(/^(?=.)/gm, by);

export const nested = (title: string, depth: number) =>
  depth > 0 ? `${'  '.repeat(depth - 1)}└ ${title}` : title;

function stateOf({ state, derived, live, waiting }: Session): string {
  if (waiting) return `${state} (${waiting.problem ? 'refused' : `${waiting.count} waiting`})`;
  return derived && live ? `${state} (derived)` : state;
}

function describeWaiting({ id, host, waiting, failure }: Session): string[] {
  if (!waiting) return [];
  const queue = `ropewalk queue ${shortId(id)}`;
  if (!waiting.problem) return [`${waiting.count} waiting for ${host}: ${queue}`];
  const kept = `${host} refused a message, which is kept: ${queue}`;
  return failure === waiting.problem ? [kept] : [waiting.problem, kept];
}

export function describeSessions(sessions: Session[]): string {
  if (sessions.length === 0) return 'No sessions yet. Start one with `ropewalk new "…"`.';
  const rows = inTreeOrder(sessions).map(({ member: session, depth }) => [
    shortId(session.id),
    stateOf(session),
    formatAge(session.lastActivityAt, Date.now()),
    [session.origin, session.remote && 'remote', session.sandbox && 'cloud']
      .filter(Boolean)
      .join(', '),
    `${isHere(session.host) ? '' : `${session.host}: `}${oneLine(session.label, 30)}`,
    nested(oneLine(session.title, 70), depth),
  ]);
  return table([['ID', 'STATE', 'ACTIVE', 'FROM', 'WHERE', 'TITLE'], ...rows]);
}

interface Question {
  question: string;
  options?: { label: string }[];
}

function describeRequest({ kind, tool, input, rules, reason }: PendingRequest, id: string): string {
  const verdict = `ropewalk approve ${id}, or ropewalk deny ${id}`;
  if (kind === 'plan')
    return `A plan waits for approval:\n${indent(String(input.plan))}\n${verdict}`;
  if (kind === 'question') {
    const questions = (input.questions as Question[]).map(({ question, options = [] }) =>
      [question, ...options.map((option) => `  - ${option.label}`)].join('\n'),
    );
    return `${questions.join('\n')}\nropewalk answer ${id} "…"`;
  }
  if (installsMod({ tool })) {
    const source = indent(describeSource(input.files as ModFile[]));
    return `Claude wants to install the mod ${String(input.name)}:\n${source}\n${reason}\n${verdict}`;
  }
  const exact = indent(JSON.stringify(input, null, 2));
  if (kind === 'elicitation') return `${tool} asks:\n${exact}\nropewalk answer ${id} '{"…": …}'`;
  const always = rules.length > 0 ? `\napprove --always saves ${rules.join(', ')}` : '';
  return `Waiting for approval: ${tool}\n${exact}\n${verdict}${always}`;
}

export function describeSession(session: Session): string {
  const { id, title, failure, activity, readOnly, pending, queued } = session;
  const lines = [`${shortId(id)}  ${stateOf(session)}  ${oneLine(title, 70)}`];
  lines.push(...[failure, readOnly, activity].filter((line) => line !== null));
  if (session.state === 'unreachable')
    lines.push(`${session.host} cannot be asked; work there may go on. See: ropewalk host ls`);
  if (session.continuesAt) {
    const at = new Date(session.continuesAt).toLocaleString();
    lines.push(
      `It goes on by itself at ${at}, unless you run: ropewalk cancel-continue ${shortId(id)}`,
    );
  }
  lines.push(...(session.timers ?? []).map((timer) => oneLine(describeTimer(timer), 200)));
  if (session.goal) lines.push(describeGoal(session.goal, Date.now()));
  if (queued > 0) lines.push(`${queued} queued: ropewalk queue ${shortId(id)}`);
  lines.push(...describeWaiting(session));
  if (pending[0]) lines.push(describeRequest(pending[0], shortId(id)));
  return lines.join('\n');
}

const OUTPUT_LINES = 5;

function describeTool({ text, tool }: Item): string {
  if (!tool) return text;
  const lines = tool.output.trimEnd().split('\n');
  const more = lines.length > OUTPUT_LINES || tool.outputLength > tool.output.length;
  const shown = lines.slice(0, OUTPUT_LINES).map((line) => oneLine(line, 160));
  if (more) shown.push(`… ${tool.outputLength.toLocaleString('en')} characters in all`);
  return `[${tool.status}] ${tool.name}: ${text}\n${indent(shown.join('\n'), '    ')}`.trimEnd();
}

const DESCRIBERS: Record<Item['kind'], (item: Item) => string> = {
  user: ({ text, from, attachments = [] }) => {
    const whole = [text, ...attachments.map(({ name }) => `[${name}]`)].join('\n');
    return from ? `${describeSender(from)}:\n${indent(whole, ': ')}` : whole.replace(/^/gm, '> ');
  },
  assistant: ({ text }) => text,
  thinking: ({ text }) => `(thinking) ${oneLine(text, 160)}`,
  tool: describeTool,
  turn: ({ text }) => `-- ${text}`,
  notice: ({ text }) => `-- ${text}`,
  error: ({ text }) => `!! ${text}`,
};

export function describeItem(item: Item): string {
  const words = DESCRIBERS[item.kind](item);
  return item.parentId === undefined ? words : indent(words, '    | ');
}

export function describeFindings({ findings }: FolderTrust): string {
  return findings
    .filter((finding) => finding.isNew)
    .map(({ kind, file, detail }) => `${kind} in ${file}\n${indent(detail)}`)
    .join('\n');
}

export function describeFiles(files: ChangedFile[]): string {
  return table(
    files.map(({ status, path, oldPath, added, removed }) => [
      STATUS_LETTERS[status],
      oldPath ? `${oldPath} -> ${path}` : path,
      added === null ? 'binary or too large' : `+${added} -${removed}`,
    ]),
  );
}
