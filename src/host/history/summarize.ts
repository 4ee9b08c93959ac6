import { type Facts, noteFromEnd, noteFromStart } from '../../core/transcript-summary.ts';
import { toEntry } from '../transcripts/entry.ts';
import { linesBackward, linesForward, NEAR_BYTES } from '../transcripts/lines.ts';

const MAX_LINES = 300;

async function readStart(path: string): Promise<Facts> {
  const facts: Facts = {};
  let count = 0;
  for await (const lines of linesForward(path, 0, NEAR_BYTES)) {
    for (const line of lines) {
      const { record, events } = toEntry(path, line);
      if (noteFromStart(facts, record, events)) return facts;
      if (++count > MAX_LINES && facts.firstText) return facts;
    }
  }
  return facts;
}

async function readEnd(path: string): Promise<Facts> {
  const facts: Facts = {};
  let count = 0;
  for await (const line of linesBackward(path, undefined, NEAR_BYTES)) {
    const { record, events } = toEntry(path, line);
    if (noteFromEnd(facts, record, events) || (++count > MAX_LINES && facts.ending)) break;
  }
  return facts;
}

const told = (facts: Facts) => Object.entries(facts).filter(([, value]) => value !== undefined);

/** Reads only a transcript's two ends; after an append, with what was `known`, only its end. */
export async function summarize(path: string, known: Facts = {}): Promise<Facts> {
  const start = known.firstPrompt ? {} : await readStart(path);
  return Object.fromEntries([known, start, await readEnd(path)].flatMap(told));
}
