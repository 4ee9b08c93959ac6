import type { Item } from '../../contract/items.ts';
import { textOr } from '../../core/format.ts';
import { asSteps } from '../../core/timeline/decode.ts';
import type { TimelineEvent } from '../../core/timeline/events.ts';
import { isSubagent, isUnfinished } from '../../core/timeline/make-item.ts';
import { textsOf } from '../../core/timeline/record.ts';
import { Timeline } from '../../core/timeline/timeline.ts';
import type { Entry } from './entry.ts';
import { SubagentFiles } from './subagents.ts';
import { readWindow } from './window.ts';

const PAGE = { entries: 80, bytes: 512 * 1024 };
/** What a page that must reach back to some place shows before that place. */
const MARGIN = { entries: 1, bytes: 0 };
const SUBAGENT = { entries: 4000, bytes: 16 * 1024 * 1024 };

/** Says which of a record's events to keep. */
export type EventFilter = (entry: Entry) => TimelineEvent[];

/** The oldest versions wrote a subagent's records inline, tied to its call only by the brief. */
function inlineOwner(timeline: Timeline, owners: Map<unknown, string>, { record }: Entry) {
  const [brief] = textsOf(record.message?.content);
  const owner =
    owners.get(record.parentUuid) ??
    timeline.items.findLast((item) => isSubagent(item) && item.tool?.input.prompt === brief)?.id;
  if (owner) owners.set(record.uuid, owner);
  return owner;
}

/** A subagent that answered is finished, even if its report lies outside this window. */
function finishFromSteps(timeline: Timeline, call: Item, last: Entry | undefined): void {
  const [event] = last?.events ?? [];
  if (!isUnfinished(call) || event?.type !== 'item' || event.item.kind !== 'assistant') return;
  timeline.apply({ type: 'report', toolId: call.id, ok: true, output: event.item.text });
}

/** Of the page that ends at `end`, without its subagents' steps. */
export async function itemIdsBefore(path: string, end: number): Promise<string[]> {
  const { entries } = await readWindow(path, end, PAGE);
  const events = entries.flatMap((entry) => entry.events);
  return events.flatMap((event) => (event.type === 'item' ? event.item.id : []));
}

/** One page of a transcript, with its subagents' steps. */
export async function readItems(
  path: string,
  end: number | undefined,
  keep: EventFilter,
  backTo?: number,
): Promise<{ timeline: Timeline; start: number; inBackground: string[] }> {
  const timeline = new Timeline();
  const launched: string[] = [];
  const agentIds = new Map<string, string | undefined>();
  function apply({ record }: Entry, events: TimelineEvent[]): void {
    const agentId = textOr(record.toolUseResult?.agentId);
    for (const event of events) {
      timeline.apply(event);
      if (event.type === 'result' && event.status === 'running') launched.push(event.toolId);
      if (event.type === 'item' && isSubagent(event.item)) agentIds.set(event.item.id, undefined);
      if (event.type === 'result' && agentId) agentIds.set(event.toolId, agentId);
    }
  }

  const { entries, start } = await readWindow(
    path,
    end,
    backTo === undefined ? PAGE : { ...MARGIN, backTo },
  );
  const owners = new Map<unknown, string>();
  for (const entry of entries) {
    const owner = entry.record.isSidechain ? inlineOwner(timeline, owners, entry) : undefined;
    if (owner) apply(entry, asSteps(entry.events, owner));
    else if (!entry.record.isSidechain) apply(entry, keep(entry));
  }

  // Calls found in a subagent's steps join the map, and are visited in turn.
  const files = new SubagentFiles(path);
  const visited = new Set<string>();
  for (const [toolId, agentId] of agentIds) {
    const call = timeline.get(toolId);
    const file = call && (await files.find(toolId, agentId));
    if (!call || !file || visited.has(file)) continue;
    visited.add(file);
    const steps = (await readWindow(file, undefined, SUBAGENT)).entries;
    for (const entry of steps) apply(entry, asSteps(entry.events, toolId));
    const lastStep = steps.findLast((entry) => entry.events.length > 0);
    finishFromSteps(timeline, call, lastStep);
  }
  const inBackground = launched.filter((id) => timeline.get(id)?.tool?.status === 'running');
  return { timeline, start, inBackground };
}
