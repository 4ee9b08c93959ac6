import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { cp, mkdir, rename, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { sideFolderOf } from '../transcripts/locate.ts';
import { createCopySuffix } from '../transcripts/mend.ts';
import { loadSdk } from './sdk.ts';

/** Copies a transcript's first `end` bytes. Its messages keep their ids, so the journal still fits. */
export async function forkTranscript(
  source: string,
  folder: string,
  claudeId: string,
  { end: cutOffset, gapsSince }: { end: number | undefined; gapsSince: number | undefined },
): Promise<void> {
  const sdk = await loadSdk();
  const target = join(folder, `${claudeId}.jsonl`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const partial = `${target}.partial`;
  const end = cutOffset ?? (await stat(source)).size;
  const suffix = await createCopySuffix(source, end, gapsSince);
  async function* readSource() {
    yield* createReadStream(source, { end: end - 1 });
    if (suffix) yield Buffer.from(suffix);
  }
  await sdk.copyTranscriptForFork(
    Readable.from(readSource(), { objectMode: false }),
    createWriteStream(partial, { mode: 0o600 }),
    { sessionId: claudeId, withoutNames: true },
  );
  if (existsSync(sideFolderOf(source))) {
    await cp(sideFolderOf(source), sideFolderOf(target), { recursive: true });
  }
  await rename(partial, target);
}
