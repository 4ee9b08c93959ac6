import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FIXED_LINE } from '../demo/project.ts';
import { startDemo } from '../demo/start.ts';
import { followSession } from './rig/sessions.ts';

test('the demo is marked as scripted, and its scenes play through', async () => {
  const { world, cwd } = await startDemo();
  onTestFinished(() => world.dispose());
  expect((await world.json('status')).demo).toBe(true);
  const seeded = await world.json('ls');
  const settled = await Promise.all(seeded.map(({ id }) => world.api.sessions.wait({ id })));
  expect(settled.map(({ session }) => session.state)).toContain('needs-you');

  expect(await world.json('search', 'nœud')).toHaveLength(1);

  const session = await followSession(world, (await world.json('new', 'Fix it', '--cwd', cwd)).id);
  expect((await session.answer()).tool).toBe('Edit');
  expect((await session.answer()).tool).toBe('Bash');
  await session.settled();
  expect(world.read(join(cwd, 'src/cart.js'))).toContain(FIXED_LINE);
  expect(session.view.plan.map(({ status }) => status)).toEqual(['completed', 'completed']);
  expect(session.texts('assistant').at(-1)).toContain('The test passes');

  await world.json('set', session.id, '--mode', 'plan');
  expect((await session.ask('Plan a discount')).pending[0].kind).toBe('plan');
});
