// The inner end of src/host/sandbox/work.
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { Handler } from '../../node/channel.ts';
import { Turns } from '../../node/turns.ts';
import { git } from '../git/run.ts';
import type { Layout } from '../sandbox/layout.ts';
import { fromRaw } from '../sandbox/work/archive.ts';
import { SEED_PACK } from '../sandbox/work/history.ts';
import { Caches } from './work/caches.ts';
import { clone } from './work/clone.ts';
import { sendDirectory } from './work/download.ts';
import { exportWork } from './work/export.ts';
import { extract } from './work/extract.ts';
import { recordInitialTips } from './work/initial-tips.ts';
import { Saver } from './work/saver.ts';

const PACK = `.git/${SEED_PACK}.pack`;

/** The stream must outlive the reading, to carry the result. */
const contentOf = (stream: Readable) => stream.iterator({ destroyOnReturn: false });

/** The index has the times of the user's files. Until it has these, git reads every file anew. */
const refreshIndex = (cwd: string) =>
  git(['update-index', '-q', '--unmerged', '--refresh'], { cwd }).catch(() => {});

export function workHandlers(layout: Layout): Record<string, Handler> {
  const caches = new Caches(layout);
  const saver = new Saver(layout, caches);
  // A scan lifts permissions for a while, which another would take for the true ones.
  const scans = new Turns();

  async function fill(archives: AsyncIterable<Buffer>): Promise<void> {
    const paths = await extract(layout.root, archives);
    caches.noteBrought(paths);
    const written = new Set(paths);
    for (const path of paths.filter((each) => each.endsWith('/.git'))) {
      const cwd = join(layout.root, fromRaw(path), '..');
      const isNew =
        written.has(`${path}/${SEED_PACK}.pack`) && !written.has(`${path}/${SEED_PACK}.idx`);
      if (isNew) {
        await git(['index-pack', PACK], { cwd });
        await recordInitialTips(cwd);
      }
      await refreshIndex(cwd);
    }
  }

  return {
    'work.seed': (_, stream) => fill(contentOf(stream)),
    'work.clone': clone,
    'work.restore': (_, stream) => pipeline(contentOf(stream), createGunzip(), fill),
    'work.noteSetUp': () => scans.take(() => caches.noteSetUp()),
    'work.save': (wish: { name: string }, stream) => scans.take(() => saver.save(wish, stream)),
    'work.export': ({ directory }: { directory: string }, stream) =>
      exportWork(directory, layout.temporary, stream),
    'work.download': ({ name }: { name: string }, stream) =>
      scans.take(async () => sendDirectory(layout, name, await caches.dispensable(), stream)),
  };
}
