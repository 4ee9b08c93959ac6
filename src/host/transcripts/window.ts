import { type Entry, isPrompt, toEntry } from './entry.ts';
import { Forks } from './forks.ts';
import { linesBackward, linesForward, NEAR_BYTES, parseLine } from './lines.ts';

export interface Window {
  /** In the file's order. */
  entries: Entry[];
  /** Where the window before this one ends; 0 if there is none. */
  start: number;
}

export interface WindowSize {
  entries: number;
  bytes: number;
  /** In any case back to this offset. */
  backTo?: number;
}

/** How much further to read for the calls that a window's results belong to. */
const MAX_OVERRUN_ENTRIES = 2000;

/** The entries that still count, last first. `settled` is false where a window may not start. */
async function* entriesBackward(path: string, end: number | undefined) {
  const forks = new Forks(path);
  let child: Entry | undefined;
  let skipFrom = Infinity;
  for await (const line of linesBackward(path, end)) {
    if (line.offset >= skipFrom) continue;
    const entry = toEntry(path, line);
    const { uuid, isSidechain, parentUuid } = entry.record;
    if (child && parentUuid !== undefined && !isSidechain) {
      if (uuid !== child.record.parentUuid) skipFrom = await forks.startOfAbandoned(child);
      child = undefined;
      if (line.offset >= skipFrom) continue;
    }
    if (parentUuid && isPrompt(entry)) child = entry;
    yield { entry, bytes: line.bytes.length, settled: child === undefined };
  }
}

/** About `size` of the transcript before `end`, with each tool result's call. */
export async function readWindow(
  path: string,
  end: number | undefined,
  size: WindowSize,
): Promise<Window> {
  const entries: Entry[] = [];
  const missingCalls = new Set<string>();
  let total = 0;
  let overrun = 0;
  for await (const { entry, bytes, settled } of entriesBackward(path, end)) {
    const { record, events, offset } = entry;
    if (events.length === 0 && !record.isSidechain) continue;
    entries.push(entry);
    total += bytes;
    let opensWindow = settled && !record.isSidechain;
    for (const event of events) {
      if (event.type === 'item') missingCalls.delete(event.item.id);
      else opensWindow = false;
      if (event.type === 'result') missingCalls.add(event.toolId);
    }
    // Back to 0 is to the very start, whatever bookkeeping comes before the first entry.
    if (size.backTo === 0 || offset > (size.backTo ?? Infinity)) continue;
    const isFull = entries.length >= size.entries || total >= size.bytes;
    if (isFull) overrun++;
    const isWhole = opensWindow && missingCalls.size === 0;
    if ((isFull && isWhole) || overrun > MAX_OVERRUN_ENTRIES) {
      return { entries: entries.reverse(), start: offset };
    }
  }
  return { entries: entries.reverse(), start: 0 };
}

/** When the line at `offset` was written, or 0 if it does not say. */
export async function timeAt(path: string, offset: number): Promise<number> {
  for await (const [line] of linesForward(path, offset, NEAR_BYTES)) {
    if (line) return Date.parse(String(parseLine(line.bytes)?.timestamp)) || 0;
  }
  return 0;
}

/** Where a window of about `entries` from `start` can end; undefined at the end of the file. */
export async function endOfWindow(path: string, start: number, entries: number) {
  const openCalls = new Set<string>();
  let count = 0;
  for await (const lines of linesForward(path, start)) {
    for (const line of lines) {
      const entry = toEntry(path, line);
      // A prompt also ends the wait for calls that never got a result.
      const isWhole = isPrompt(entry) || (openCalls.size === 0 && entry.events[0]?.type === 'item');
      if ((count >= entries && isWhole) || count > MAX_OVERRUN_ENTRIES) return line.offset;
      if (entry.events.length > 0) count++;
      for (const event of entry.events) {
        if (event.type === 'item' && event.item.tool) openCalls.add(event.item.id);
        if (event.type === 'result') openCalls.delete(event.toolId);
      }
    }
  }
  return undefined;
}
