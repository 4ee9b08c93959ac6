// Clears a running world of what a test made, and tells what would not go.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from 'vitest';
import { namesIn } from '../../src/node/files.ts';
import { isRunning } from './sessions.ts';
import type { World } from './world.ts';

/** Their rows are about sessions and drafts that are gone, or hold settings, which are set anew. */
const HARMLESS_TABLES = [
  'attachments',
  'notices',
  'notice_memory',
  'filing',
  'request_outcomes',
  'settings',
  'usage_reports',
];

const inState = (world: World, name: string) => join(world.env.ROPEWALK_HOME, 'private', name);

/** Opening a database costs far more than a query, so `work` may make several. */
function inDatabase(world: World, file: string, work: (all: (sql: string) => any[]) => any[]) {
  const db = new DatabaseSync(inState(world, file), { timeout: 5000 });
  try {
    return work((sql) => db.prepare(sql).all());
  } finally {
    db.close();
  }
}

const query = (world: World, file: string, sql: string) =>
  inDatabase(world, file, (all) => all(sql));

function emptyFolder(folder: string, kept: string[] = []) {
  for (const name of namesIn(folder).filter((each) => !kept.includes(each))) {
    rmSync(join(folder, name), { recursive: true, force: true });
  }
}

export function isUp(world: World) {
  const pidIn = (name: string) => JSON.parse(readFileSync(inState(world, name), 'utf8')).pid;
  try {
    return ['hub.json', 'host.json'].map(pidIn).every(isRunning);
  } catch {
    return false;
  }
}

/** The spare `claude` has read the settings of the test that it was started for. */
async function endSpare(world: World) {
  const running = () => query(world, 'host.db', 'SELECT pid FROM processes');
  for (const { pid } of running()) if (isRunning(pid)) process.kill(pid);
  await expect.poll(running).toEqual([]);
}

export async function clear(world: World) {
  const { api, env } = world;
  for (const { id, role } of await api.sessions.list({ all: true })) {
    if (role !== 'project') await api.sessions.remove({ id });
  }
  await api.trash.empty({});
  await endSpare(world);
  // No call forgets these, and nothing holds them in memory.
  query(world, 'hub.db', 'DELETE FROM last_layout');
  query(world, 'host.db', 'DELETE FROM trust');
  query(world, 'host.db', 'DELETE FROM worktrees');
  // Or the next snapshot would start from the files that this test had.
  for (const store of namesIn(inState(world, 'snapshots'))) {
    const folder = inState(world, `snapshots/${store}`);
    emptyFolder(
      folder,
      namesIn(folder).filter((name) => !name.startsWith('index-')),
    );
  }

  emptyFolder(world.project);
  // The host watches these two, so they stay. A killed `claude` leaves files in the second.
  emptyFolder(env.CLAUDE_CONFIG_DIR, ['projects', 'sessions']);
  emptyFolder(join(env.CLAUDE_CONFIG_DIR, 'sessions'));
  // Claude Code writes marker files there for each project.
  for (const name of namesIn(join(env.CLAUDE_CONFIG_DIR, 'projects'))) {
    emptyFolder(join(env.CLAUDE_CONFIG_DIR, 'projects', name, 'memory'));
  }
  emptyFolder(env.HOME, [basename(world.project), basename(env.CLAUDE_CONFIG_DIR)]);
  emptyFolder(
    world.root,
    [env.HOME, env.TMPDIR, env.ROPEWALK_HOME].map((path) => basename(path)),
  );
}

/** All that a later test could tell from a new world's. */
export async function stateOf(world: World) {
  const tables = ['hub.db', 'host.db'].flatMap((file) =>
    inDatabase(world, file, (all) =>
      all("SELECT name FROM sqlite_schema WHERE type = 'table'")
        .filter(({ name }) => !HARMLESS_TABLES.includes(name))
        .map(({ name }) => [`${file} ${name}`, all(`SELECT * FROM ${name}`)]),
    ),
  );
  const files = readdirSync(world.env.HOME, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name));
  const { env, cliPath, url, token } = world;
  return {
    ...Object.fromEntries(tables),
    openNotices: query(world, 'hub.db', 'SELECT json FROM notices WHERE open'),
    sessions: await world.api.sessions.list({ all: true }),
    files,
    launch: { env: { ...env }, cliPath, url, token },
  };
}
