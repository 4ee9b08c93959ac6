import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';

const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'ropewalk-')));
afterAll(() => fs.rmSync(root, { recursive: true }));
for (const name of ['HOME', 'ROPEWALK_HOME', 'CLAUDE_CONFIG_DIR'])
  vi.stubEnv(name, join(root, name));
for (const name of ['ROPEWALK_VERSION', 'ROPEWALK_BUILD']) vi.stubGlobal(name, 'test');
const { FolderSnapshots } = await import('./folder-snapshots.ts');
const { SnapshotStore } = await import('./store.ts');
const { prepareSnapshotRestore } = await import('../operations/restore-snapshot.ts');
const { applyTransaction, rollBackTransaction } = await import('../operations/file-transaction.ts');

// Few names, so that a file, a folder and a link often take each other's place.
const name = fc.constantFrom('a', ':b', '-c *', 'é\n');
const entries = fc.array(
  fc.record({
    path: fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join('/')),
    kind: fc.constantFrom(0o644, 0o600, 0o755, 0o700, 'link'),
    content: fc.constantFrom('a', 'x\r\ny', '\0\u00ff'),
  }),
  { maxLength: 6 },
);

function fill(folder: string, wanted) {
  for (const each of fs.readdirSync(folder)) {
    if (each !== 'node_modules') fs.rmSync(join(folder, each), { recursive: true });
  }
  const made: string[] = [];
  for (const { path, kind, content } of wanted) {
    const overlaps = (a: string, b: string) => `${a}/`.startsWith(`${b}/`);
    if (made.some((other) => overlaps(other, path) || overlaps(path, other))) continue;
    made.push(path);
    const full = join(folder, path);
    fs.mkdirSync(dirname(full), { recursive: true });
    if (kind === 'link') fs.symlinkSync(join(folder, 'node_modules'), full);
    else fs.writeFileSync(full, content + kind, { mode: kind });
  }
}

function contentOf(path: string) {
  const stat = fs.lstatSync(path);
  if (stat.isSymbolicLink()) return `-> ${fs.readlinkSync(path)}`;
  if (stat.isFile()) return `${stat.mode & 0o777} ${fs.readFileSync(path, 'latin1')}`;
  return Object.fromEntries(
    fs.readdirSync(path).map((each) => [each, contentOf(join(path, each))]),
  );
}

test('any folder can be put back as any snapshot has it and rolled back again, and what is ignored stays', async () => {
  const folder = join(root, 'folder');
  fs.mkdirSync(join(folder, 'node_modules'), { recursive: true });
  fs.writeFileSync(join(folder, 'node_modules/a'), 'ignored');
  const snapshots = new FolderSnapshots(
    folder,
    new SnapshotStore('test'),
    () => 2 ** 20,
    () => {},
  );
  await fc.assert(
    fc.property(entries, entries, async (first, second) => {
      fill(folder, first);
      const [content, snapshot] = [contentOf(folder), await snapshots.takeSnapshot()];
      fill(folder, second);
      const replaced = contentOf(folder);
      const transaction = await prepareSnapshotRestore(snapshots, snapshot);
      await applyTransaction(snapshots.store, transaction);
      expect(contentOf(folder)).toEqual(content);
      expect(content.node_modules).toEqual({ a: `${0o644} ignored` });
      await rollBackTransaction(snapshots.store, transaction);
      expect(contentOf(folder)).toEqual(replaced);
    }),
    { numRuns: 15 },
  );
});
