// Builds the search index, in a process of its own: its work never holds up a turn, and its memory
// is returned when it ends. It ends when the host lets go of it, or dies.

import { constants, setPriority } from 'node:os';
import { assertRoom, isDiskFull } from '../../node/disk.ts';
import { errorCode } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import { openCache } from '../history/cache.ts';
import { INDEX_FORMAT } from './index-format.ts';
import { indexTranscript } from './index-transcript.ts';
import { IndexWriter } from './index-writer.ts';
import { type IndexOrder, type IndexReport, NO_ROOM } from './indexer-protocol.ts';

const REPORT_EVERY_MS = 200;

process.title = 'ropewalk indexer';
setPriority(constants.priority.PRIORITY_LOW);

const writer = new IndexWriter(openCache(INDEX_FORMAT));
const queue = new Map<string, IndexOrder['transcripts'][number]>();
const report: IndexReport = { finished: 0, bytesLeft: 0, titles: [] };
let lastSerial = 0;
let reportedAt = 0;
let isWorking = false;

function tell(): void {
  process.send?.(report);
  report.titles = [];
  reportedAt = Date.now();
}

async function index(name: string, path: string, size: number): Promise<void> {
  let unread = size;
  const onProgress = (bytes: number) => {
    report.bytesLeft -= Math.min(bytes, unread);
    unread -= Math.min(bytes, unread);
    if (Date.now() - reportedAt > REPORT_EVERY_MS) tell();
  };
  try {
    const titles = await indexTranscript(writer, path, onProgress);
    if (titles.customTitle || titles.aiTitle) report.titles.push([name, titles]);
  } catch (error) {
    // One unreadable file costs only itself. A failing database ends this process.
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    if (errorCode(error) !== 'ENOENT') logFailure(`Indexing ${path}`)(error);
  }
  onProgress(unread);
}

async function work(): Promise<void> {
  isWorking = true;
  for (const { name, path, size } of queue.values()) {
    queue.delete(name);
    assertRoom();
    if (path) await index(name, path, size);
    else writer.removeTranscript(name);
  }
  writer.commit();
  isWorking = false;
  Object.assign(report, { finished: lastSerial, bytesLeft: 0 });
  tell();
}

process.on('disconnect', () => process.exit(0));
process.on('message', ({ serial, transcripts }: IndexOrder) => {
  lastSerial = serial;
  for (const transcript of transcripts) {
    report.bytesLeft += transcript.size - (queue.get(transcript.name)?.size ?? 0);
    queue.set(transcript.name, transcript);
  }
  if (isWorking) return;
  work().catch((error: unknown) => {
    logFailure('Indexing')(error);
    process.exit(isDiskFull(error) ? NO_ROOM : 1);
  });
});
