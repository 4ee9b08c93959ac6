// Moments too short for a kill to be aimed at. The database is left as such a kill would leave it.
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { untilAnswered } from '../../src/client/retry.ts';
import { startSession } from '../rig/sessions.ts';
import { startRopewalk } from '../rig/start.ts';
import type { World } from '../rig/world.ts';

function inDatabase(world: World, sql: string) {
  const db = new DatabaseSync(join(world.env.ROPEWALK_HOME, 'private/host.db'));
  db.exec(`PRAGMA busy_timeout = 20000; ${sql}`);
  db.close();
}

test('a host that is killed right after an answer, or with a message half taken back', async () => {
  const world = await startRopewalk();
  // Nothing is saved after the commit that ends the turn.
  inDatabase(
    world,
    `CREATE TRIGGER killed BEFORE UPDATE ON sessions WHEN old.record ->> 'unread'
     BEGIN SELECT RAISE(IGNORE); END`,
  );
  const answered = await startSession(world, 'go', { title: 'Answered' });
  const steered = await startSession(world);
  await answered.settled();
  inDatabase(
    world,
    `INSERT INTO messages (session_id, id, kind, state, text, attachments)
     VALUES ('${steered.id}', 'steering', 'prompt', 'steering', 'And this', '[]')`,
  );

  process.kill((await world.api.hub.status()).hosts[0].pid, 'SIGKILL');
  const { session } = await answered.until((view) => view.session.pid === null);
  expect(session.state).toBe('done');
  const queue = await untilAnswered(() => world.api.messages.queue({ id: steered.id }));
  expect(queue).toMatchObject([{ text: 'And this', status: 'held' }]);
});
