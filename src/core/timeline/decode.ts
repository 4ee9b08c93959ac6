import type { Item } from '../../contract/items.ts';
import { nestsDeeper } from '../json.ts';
import { attributeToOrigin, decodeToolResult, decodeUserContent } from './decode-user.ts';
import type { TimelineEvent } from './events.ts';
import { noticeItem, retryText, toolItem } from './make-item.ts';
import { blocksOf, type TranscriptRecord } from './record.ts';

/** What Claude Code writes in the model's place to close a turn that had no answer. */
const FILLER = 'No response requested.';
const DEEPEST_INPUT = 100;

function assistantItems(record: TranscriptRecord, uuid: string, at: number): Item[] {
  return blocksOf(record.message?.content).flatMap((block, index): Item[] => {
    const id = index === 0 ? uuid : `${uuid}.${index}`;
    if (block.type === 'tool_use') {
      const isSound = typeof block.input === 'object' && !nestsDeeper(block.input, DEEPEST_INPUT);
      const input = isSound ? { ...block.input } : {};
      return [toolItem(String(block.id), at, String(block.name), input)];
    }
    const text = block.type === 'thinking' ? block.thinking : block.text;
    if (typeof text !== 'string' || text.trim() === '') return [];
    if (block.type === 'thinking') return [{ id, kind: 'thinking', text, at }];
    if (record.isApiErrorMessage) return [{ id, kind: 'error', text, at }];
    if (text === FILLER && record.message?.model === '<synthetic>') return [];
    return [{ id, kind: 'assistant', text, at }];
  });
}

function systemEvents(record: TranscriptRecord, id: string, at: number): TimelineEvent[] {
  const notice = (kind: Item['notice'], text: string): TimelineEvent[] => [
    { type: 'item', item: noticeItem(id, at, kind, text) },
  ];
  const text = typeof record.content === 'string' ? record.content : '';
  switch (record.subtype) {
    case 'compact_boundary':
      return notice('compacted', 'Conversation compacted');
    case 'local_command':
      return decodeUserContent(id, at, text);
    case 'api_error': {
      const { error, retryInMs = 0, retryAttempt = 1, maxRetries = 1 } = record;
      const cause = String(error?.formatted ?? error?.status ?? 'no connection');
      return notice('retry', retryText(cause, retryInMs, retryAttempt, maxRetries));
    }
    default:
      return text && (record.level === 'warning' || record.level === 'error')
        ? notice('info', text)
        : [];
  }
}

/** What one record says. New kinds of record appear often, and say nothing here. */
export function decodeRecord(record: TranscriptRecord, fallbackId: string): TimelineEvent[] {
  const id = typeof record.uuid === 'string' ? record.uuid : fallbackId;
  const at = Date.parse(String(record.timestamp)) || 0;
  switch (record.type) {
    case 'assistant':
      return assistantItems(record, id, at).map((item) => ({ type: 'item', item }));
    case 'user': {
      if (record.isMeta || record.isCompactSummary) return [];
      const content = record.message?.content;
      const results = blocksOf(content)
        .filter((block) => block.type === 'tool_result')
        .map((block) => decodeToolResult(record, block));
      const events = decodeUserContent(id, at, record.pluginPrompt?.text ?? content);
      return [...results, ...attributeToOrigin(events, record.origin)];
    }
    case 'attachment': {
      // A prompt sent into a running turn.
      const { type, source_uuid, prompt, origin } = record.attachment ?? {};
      if (type !== 'queued_command') return [];
      return attributeToOrigin(decodeUserContent(`${source_uuid ?? id}`, at, prompt), origin);
    }
    case 'system':
      return systemEvents(record, id, at);
    default:
      return [];
  }
}

/** The same events as steps of a subagent. Its brief is on its card already. */
export function asSteps(events: TimelineEvent[], parentId: string): TimelineEvent[] {
  return events.flatMap((event): TimelineEvent[] => {
    if (event.type !== 'item') return [event];
    const { kind } = event.item;
    if (kind === 'user' || kind === 'notice') return [];
    return [{ type: 'item', item: { ...event.item, parentId } }];
  });
}
