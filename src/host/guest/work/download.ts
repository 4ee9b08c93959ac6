import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { Layout } from '../../sandbox/layout.ts';
import { type Entry, pack, type RawPath, toRaw } from '../../sandbox/work/archive.ts';
import { readEntry } from './saver.ts';
import { isSpecial, Scan } from './scan.ts';

/** Writes an archive of the directory `name` in `layout.work`, without `skippedPaths`. */
export async function sendDirectory(
  layout: Layout,
  name: string,
  skippedPaths: Set<RawPath>,
  output: Writable,
) {
  const scan = new Scan(layout.root, (path) => skippedPaths.has(path));
  function* listEntries(): Generator<Entry> {
    for (const [path, stats] of scan.found) {
      if (!isSpecial(stats)) yield* readEntry(path.slice('work/'.length), scan.locate(path), stats);
    }
  }
  try {
    await scan.add(`work/${toRaw(name)}`);
    await pipeline(pack(listEntries()), createGzip({ level: 1 }), output, { end: false });
  } finally {
    scan.close();
  }
}
