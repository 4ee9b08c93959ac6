// Both ends of a sandbox's work in one process, over a real channel, with no engine between them.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { duplexPair } from 'node:stream';
import { afterAll, vi } from 'vitest';

export const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'ropewalk-')));
for (const name of Object.keys(process.env)) if (name !== 'PATH') vi.stubEnv(name, undefined);
for (const name of ['HOME', 'ROPEWALK_HOME', 'CLAUDE_CONFIG_DIR']) {
  vi.stubEnv(name, join(root, name));
  fs.mkdirSync(join(root, name));
}
vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
for (const name of ['ROPEWALK_VERSION', 'ROPEWALK_BUILD']) vi.stubGlobal(name, 'test');

const { Channel, serveChannel } = await import('../../src/node/channel.ts');
const { Database } = await import('../../src/node/database.ts');
const { HOST_MIGRATIONS } = await import('../../src/host/migrations.ts');
const { Attachments } = await import('../../src/host/conversation/attachments.ts');
const { layoutOf } = await import('../../src/host/sandbox/layout.ts');
const { workHandlers } = await import('../../src/host/guest/work-handlers.ts');
export const work = await import('../../src/host/sandbox/work/work.ts');
export const { paths } = await import('../../src/node/paths.ts');

const { WorkspaceOperations } = await import('../../src/host/operations/operations.ts');
export const { importOperation } = await import('../../src/host/sandbox/work/import-operation.ts');

export const database = new Database(join(root, 'host.db'), HOST_MIGRATIONS);
export const attachments = new Attachments(database);

/** What recovery has added to the conversations. */
export const notices: string[] = [];
export const operations = new WorkspaceOperations(
  database,
  async (_, text) => void notices.push(text),
);
operations.register(importOperation);

export const importWork = (place, input = {}) => work.importWork(operations, place, input);

const channels: InstanceType<typeof Channel>[] = [];
afterAll(() => {
  for (const channel of channels) channel.close();
  execFileSync('chmod', ['-R', 'u+rwX', root]);
  fs.rmSync(root, { recursive: true });
}, 60_000);

export function write(folder: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), content);
  }
  return folder;
}

write(join(root, 'HOME'), {
  '.gitconfig': `[user]
    name = "Zoë #1"
    email = test@example.com
    [init]
    defaultBranch = main
    [protocol "file"]
    allow = always`,
});

/** Runs a shell script, and returns what it printed. */
export const sh = (cwd: string, script: string, env = {}) =>
  execFileSync('sh', ['-ec', script], {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    stdio: 'pipe',
  }).trimEnd();

export function newFolder(files: Record<string, string | Buffer> = {}, name = 'project') {
  const folder = join(fs.mkdtempSync(join(root, 'user-')), name);
  fs.mkdirSync(folder);
  return write(folder, files);
}

export function newRepository(files: Record<string, string> = { 'a.txt': 'one\n' }) {
  const folder = newFolder(files);
  sh(folder, 'git init -q; git add .; git commit -qm First');
  return folder;
}

/** Unlocked, with `a.key` encrypted by git-crypt. */
export function newEncryptedRepository() {
  const directory = newRepository();
  write(directory, { '.gitattributes': '*.key filter=git-crypt\n', 'a.key': 'SECRET-1\n' });
  sh(directory, 'git-crypt init; git add .; git commit -qm Encrypt');
  return directory;
}

/** Prints every object of a repository, reachable or not. */
export const PRINT_OBJECTS = 'git cat-file --batch-all-objects --batch';

/** An empty sandbox. `handlers` can stand between the outside and the guest's own. */
export function emptyPlace(session, handlers = (real) => real) {
  const layout = layoutOf(fs.mkdtempSync(join(root, 'box-')));
  for (const folder of Object.values(layout)) fs.mkdirSync(folder, { recursive: true });
  const [outer, inner] = duplexPair();
  void serveChannel(inner, handlers(workHandlers(layout)));
  const channel = new Channel(outer);
  channels.push(channel);
  const cwd = join(layout.work, session.folderName);
  const run = (script: string) => sh(cwd, script, { HOME: layout.home });
  return { ...session, layout, channel, attachments, cwd, run };
}

export async function seededPlace(home: string, source: any = { kind: 'folder' }, handlers?) {
  const { folderName } = await work.admitSource(source, home, attachments);
  const place = emptyPlace({ id: randomUUID(), folderName, sandbox: { source, home } }, handlers);
  await work.seed(place);
  return place;
}

export async function restoredPlace(earlier) {
  const place = emptyPlace(earlier);
  await work.restore(place);
  return place;
}

/** All that a folder holds, with its names byte for byte. */
export function contentsOf(folder: string) {
  const contents: Record<string, string> = {};
  const walk = (path: string) => {
    const location = Buffer.concat([Buffer.from(folder), Buffer.from(path, 'latin1')]);
    const stats = fs.lstatSync(location);
    const mode = (stats.mode & 0o777).toString(8);
    if (stats.isSymbolicLink()) contents[path] = `-> ${fs.readlinkSync(location, 'latin1')}`;
    else if (stats.isFile()) contents[path] = `${mode} ${fs.readFileSync(location, 'latin1')}`;
    else if (stats.isDirectory()) {
      if (path) contents[path] = mode;
      for (const name of fs.readdirSync(location, 'latin1')) walk(`${path}/${name}`);
    }
  };
  walk('');
  return contents;
}
