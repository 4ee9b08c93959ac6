import { test } from 'vitest';
import { borrowRopewalk } from '../rig/shared.ts';
import { expectBehaviour } from './suite.ts';

test('a session on this machine', async () => {
  await expectBehaviour(async (script) => ({ world: await borrowRopewalk({ script }) }));
});
