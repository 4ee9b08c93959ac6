import type { Attachment, Item } from '../../contract/items.ts';
import { unframed } from '../sender.ts';
import type { TimelineEvent, ToolResult } from './events.ts';
import { noticeItem, SHELL_TOOL, toolItem } from './make-item.ts';
import {
  type Block,
  type Content,
  imagesOf,
  type MessageOrigin,
  type TranscriptRecord,
  textsOf,
} from './record.ts';
import { HALTED } from './timeline.ts';

/** Text that Claude Code or an editor put in a user message, and that nobody typed. */
const BOOKKEEPING = /^\s*<(system-reminder|ide_\w+|local-command-caveat)>/;
const REJECTED =
  /^(The user doesn't want to (proceed|take)|Permission to use .* (has been|was) denied)/;

function tagged(text: string, name: string): string | undefined {
  const start = text.indexOf(`<${name}>`);
  const end = text.lastIndexOf(`</${name}>`);
  return start < 0 || end < start ? undefined : text.slice(start + name.length + 2, end);
}

/** An image in a transcript is named by its owner and its place there, and fetched on demand. */
function imageAttachments(ownerId: string, content: Content | undefined): Attachment[] {
  return imagesOf(content).map(({ source }, index) => ({
    id: `${ownerId}~${index}`,
    name: `Image ${index + 1}`,
    mediaType: String(source?.media_type),
    bytes: Math.floor((source?.data?.length ?? 0) * 0.75),
  }));
}

export function outputOf(block: Block): string {
  const text = textsOf(block.content).join('\n');
  return text.startsWith('<tool_use_error>') ? (tagged(text, 'tool_use_error') ?? text) : text;
}

/** Claude Code marks a call as denied also when nobody refused it, and it may well have run. */
function wasCutOff(record: TranscriptRecord, output: string): boolean {
  const { toolDenialKind: kind, entrypoint, permissionDecision } = record;
  if (kind === 'interrupted' || kind === 'cancelled') return true;
  // Under the SDK a refusal is a decision, so this is Stop or the end of the process.
  if (kind === 'user-rejected' && entrypoint === 'sdk-ts') {
    return permissionDecision?.decision !== 'reject';
  }
  return kind !== undefined && output.includes('Tool permission stream closed');
}

export function decodeToolResult(record: TranscriptRecord, block: Block): ToolResult {
  const details = record.toolUseResult;
  const toolId = String(block.tool_use_id);
  const result: ToolResult = { type: 'result', toolId, status: 'ok', output: outputOf(block) };
  if (block.is_error) {
    if (wasCutOff(record, result.output)) return { ...result, status: 'failed', output: HALTED };
    const denied =
      record.permissionDecision?.decision === 'reject' ||
      record.toolDenialKind !== undefined ||
      REJECTED.test(result.output);
    return { ...result, status: denied ? 'denied' : 'failed' };
  }
  if (details?.status === 'async_launched') return { ...result, status: 'running', output: '' };
  if (details && Number.isFinite(details.persistedOutputSize)) {
    result.output = /\nPreview \(.*?\):\n(.*)\n\.\.\.\n/s.exec(result.output)?.[1] ?? '';
    result.fullLength = details.persistedOutputSize;
  }
  if (Array.isArray(details?.structuredPatch) && details.structuredPatch.length > 0) {
    result.hunks = details.structuredPatch.map(({ oldStart, newStart, lines }) => ({
      oldStart: oldStart | 0,
      newStart: newStart | 0,
      lines: lines.map(String),
    }));
  }
  const images = imageAttachments(toolId, block.content);
  if (images.length > 0) result.images = images;
  if (typeof details?.task?.id === 'string') result.taskId = details.task.id;
  return result;
}

function decodeTaskReport(id: string, at: number, text: string): TimelineEvent[] {
  const summary = tagged(text, 'summary') ?? 'A background task reported';
  const notice: TimelineEvent = { type: 'item', item: noticeItem(id, at, 'info', summary) };
  const toolId = tagged(text, 'tool-use-id');
  const status = tagged(text, 'status');
  const report = tagged(text, 'result');
  if (!toolId || !status) return [notice];
  return [
    { type: 'report', toolId, ok: status === 'completed', output: report ?? summary },
    notice,
  ];
}

/** Text in the user's role that is a record of something else. */
function decodeWrapped(id: string, at: number, text: string): TimelineEvent[] | undefined {
  const add = (item: Item): TimelineEvent[] => [{ type: 'item', item }];
  if (text.startsWith('[Request interrupted by user')) {
    return add(noticeItem(id, at, 'interrupted', 'Interrupted'));
  }
  const wrapper = /^\s*<([a-z-]+)>/.exec(text)?.[1];
  const inner = wrapper && tagged(text, wrapper);
  if (inner === undefined) return undefined;
  switch (wrapper) {
    case 'command-name':
    case 'command-message': {
      const name = tagged(text, 'command-name')?.replace(/^\/?/, '/');
      const typed = `${name} ${tagged(text, 'command-args') ?? ''}`.trim();
      return name ? add({ id, kind: 'user', text: typed, at }) : [];
    }
    case 'local-command-stdout':
    case 'local-command-stderr':
      return inner.trim() ? add(noticeItem(id, at, 'output', inner.trim())) : [];
    case 'bash-input':
      return add(toolItem(id, at, SHELL_TOOL, { command: inner }));
    case 'bash-stdout':
    case 'bash-stderr': {
      const output = [tagged(text, 'bash-stdout'), tagged(text, 'bash-stderr')].join('');
      return [{ type: 'shell-output', output }];
    }
    case 'task-notification':
      return decodeTaskReport(id, at, inner);
    default:
      return undefined;
  }
}

export function decodeUserContent(id: string, at: number, content?: Content): TimelineEvent[] {
  const delivered = textsOf(content).flatMap((part) => unframed(part) ?? [])[0];
  if (delivered) return [{ type: 'item', item: { id, kind: 'user', at, ...delivered } }];
  const text = textsOf(content)
    .map((part) => (BOOKKEEPING.test(part) ? afterBookkeeping(part) : part))
    .filter((part) => part.trim() !== '')
    .join('\n');
  const wrapped = decodeWrapped(id, at, text);
  if (wrapped) return wrapped;
  const attachments = imageAttachments(id, content);
  const item: Item = { id, kind: 'user', text, at };
  if (attachments.length > 0) item.attachments = attachments;
  return text || item.attachments ? [{ type: 'item', item }] : [];
}

function describeOrigin({ kind, name, server, from }: MessageOrigin): string | undefined {
  if (kind === 'plugin') return `The mod ${name}`;
  if (kind === 'channel') return `The MCP server ${server}`;
  return kind === 'peer' ? `The agent ${name ?? from}` : undefined;
}

/** Turns a message that a mod, a channel or another agent sent in the user's role into a notice. */
export function attributeToOrigin(
  events: TimelineEvent[],
  origin?: MessageOrigin,
): TimelineEvent[] {
  const author = origin && describeOrigin(origin);
  if (!author) return events;
  return events.map((event) => {
    if (event.type !== 'item' || event.item.kind !== 'user') return event;
    const { id, at, text } = event.item;
    const item = noticeItem(id, at, 'info', `${author} sent Claude a message: ${text}`);
    return { type: 'item', item };
  });
}

/** What the user typed can follow the bookkeeping in the same block. */
function afterBookkeeping(text: string): string {
  const closing = `</${BOOKKEEPING.exec(text)?.[1]}>`;
  const end = text.indexOf(closing);
  if (end < 0) return text;
  const rest = text.slice(end + closing.length).trimStart();
  return BOOKKEEPING.test(rest) ? afterBookkeeping(rest) : rest;
}
