// The real host and its router, with no hub. A shell script stands where an agent's tool call would run.

import '../../src/node/small-heap.ts';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { flushCompileCache } from 'node:module';
import { createRouterClient } from '@orpc/server';
import { Host } from '../../src/host/host.ts';
import { hostRouter } from '../../src/host/router.ts';
import { importWork } from '../../src/host/sandbox/work/work.ts';
import { insertRecord, newRecord } from '../../src/host/sessions/record.ts';
import { makeStateFolder } from '../../src/node/paths.ts';
import { armFault } from './fault-injection.ts';
import { openSandbox } from './sandbox.ts';

makeStateFolder();
const host = new Host(() => process.exit(0));
await host.start();
const api = createRouterClient(hostRouter(host));

const commands = {
  async createSession({ id, directory, hasWorktree }) {
    host.trust.grant(directory);
    const cwd = hasWorktree
      ? await host.worktrees.factory.createTrusted(directory, true)
      : directory;
    const record = newRecord(id, cwd, [], { model: 'default', effort: null, mode: 'default' });
    insertRecord(host.db, record, randomUUID());
    const session = host.sessions.add(record);
    if (hasWorktree) await host.worktrees.factory.attachSession(session);
    return cwd;
  },

  async runTurn({ id, messageId, script, isKilled }) {
    const session = host.sessions.get(id);
    const { place, record } = session;
    const item = { id: messageId, kind: 'user', text: script, at: Date.now() } as const;
    (await session.loadConversation()).record({ type: 'item', item });
    place.checkpoint({ itemId: messageId, opensTurn: true }, () => {});
    await place.recordWork({ type: 'tool-start', toolId: messageId });
    execFileSync('sh', ['-c', `${script}\ntrue`], { cwd: record.cwd, stdio: 'ignore' });
    if (isKilled) process.kill(process.pid, 'SIGKILL');
    void place.recordWork({ type: 'tool-end', toolId: messageId });
    await place.recordWork({ type: 'turn-end', hasBackgroundWork: false });
  },

  async createSandbox({ id, repository }) {
    using sandbox = await openSandbox(host, id, repository);
    return sandbox.cwd;
  },

  async importSandbox({ id, repository }) {
    using sandbox = await openSandbox(host, id, repository);
    return await importWork(host.operations, sandbox, {});
  },

  recreateWorktree: ({ id }) => host.worktrees.recreate(host.sessions.get(id)),

  compactSnapshots: () => host.snapshots.dropUnrecorded(),

  countPendingOperations: () => host.db.all('SELECT 1 FROM operations').length,

  listNotices: ({ id }) =>
    host.db
      .all<{ item: string }>('SELECT item FROM journal WHERE session_id = ? ORDER BY rowid', id)
      .map(({ item }) => JSON.parse(item))
      .filter(({ kind }) => kind === 'notice'),
};

process.on('message', async ({ name, input, fault }) => {
  const [domain, procedure] = name.split('.');
  const call = procedure ? api[domain][procedure] : commands[name];
  armFault(fault);
  const outcome = await Promise.try(call, input).then(
    (value) => ({ value }),
    (error) => ({ error: error.message, code: error.code }),
  );
  process.send({ ...outcome, hasFaultFired: armFault(undefined) });
});
process.on('disconnect', () => void host.shutDown());
// A killed host would never write it.
flushCompileCache();
process.send({});
