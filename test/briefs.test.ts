import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLOSING } from '../src/core/brief/text.ts';
import { followSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

const TEXT = '## Outcome\nPrice the café menu.\n\nDone when: menu.csv has 12 rows';
const SENT = `${TEXT}\n\n${CLOSING}`;

test('briefs are checked, saved, replaced and deleted', async () => {
  const world = await borrowRopewalk();
  const refusal = async (...args: string[]) => (await world.run(['brief', ...args])).stderr;
  const name = 'Été / $(x)';
  const file = world.write('brief.md', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}\r\n`);
  expect(await world.json('brief', 'save', name, file)).toMatchObject({ text: SENT, hints: [] });

  const input = 'Tidy up. Think carefully.';
  const checked = await world.run(['brief', 'check', '-'], { input });
  expect(checked.code).toBe(0);
  expect(checked.stdout).toMatch(/^Done when: No finish line.*\nOutcome: “think carefully”/);

  const other = world.write('other.md', input);
  expect(await refusal('save', 'éTÉ / $(x)', other)).toContain('already. To replace it, add');
  expect(
    await refusal('check', world.write('wide.md', Buffer.from(`\uFEFF${TEXT}`, 'utf16le'))),
  ).toContain('not UTF-8');
  await expect(world.api.briefs.save({ name: 'x', brief: { context: 'y' } })).rejects.toThrow(
    'needs an outcome',
  );
  await expect(
    world.api.briefs.start({ cwd: world.project, brief: input, goal: {} }),
  ).rejects.toThrow('no "Done when"');

  await world.killHub();
  await world.startHub();
  expect((await world.run(['brief', 'show', name])).stdout).toBe(`${SENT}\n`);
  const rest = await fetch(`${world.url}/api/briefs/${encodeURIComponent(name)}`, {
    headers: { authorization: `Bearer ${world.token}` },
  });
  expect(await rest.json()).toMatchObject({ name, text: SENT });
  await world.json('brief', 'save', name, other, '--replace');
  expect(await world.json('brief', 'ls')).toMatchObject([{ name, summary: input }]);
  await world.json('brief', 'rm', name);
  expect(await refusal('start', name)).toContain('There is no brief named');
  expect(await world.api.sessions.list({})).toEqual([]);
});

test('an interview changes no file, and its brief starts a fresh session', async () => {
  const options = ['Euros', 'Pounds'].map((label) => ({ label, description: label }));
  const questions = [{ question: 'Currency?', header: 'Money', multiSelect: false, options }];
  const world = await borrowRopewalk({
    script({ prompt, results }) {
      const write = [{ tool: 'Write', input: { file_path: join(cwd, 'menu.csv'), content: 'x' } }];
      if (prompt === 'Write it') return results[0] ? 'Written' : write;
      if (!prompt.startsWith('Interview me')) return 'Started';
      return [
        write,
        [{ tool: 'Bash', input: { command: 'touch menu.csv' } }],
        [{ tool: 'Bash', input: { command: 'ls' } }],
        [{ tool: 'AskUserQuestion', input: { questions } }],
        `Thanks.\n\n\`\`\`brief\n${TEXT}\n\`\`\``,
      ][results.length];
    },
  });
  const cwd = dirname(world.write('cafe/dishes.txt', ''));
  const setup = ['--cwd', cwd, '--mode', 'acceptEdits', '--effort', 'low'];
  const { id } = await world.json('brief', 'interview', 'a menu', ...setup);
  const interview = await followSession(world, id);
  expect((await interview.settled()).pending[0].kind).toBe('question');
  await expect(world.api.briefs.written({ id })).rejects.toThrow('no brief');
  await interview.answer({ type: 'answer', values: { 'Currency?': 'Euros' } });
  await interview.settled();
  expect(interview.ofKind('tool').map(({ tool }) => tool.output)).toEqual([
    expect.stringContaining('Nothing is changed during an interview'),
    expect.stringContaining('Nothing is changed during an interview'),
    'dishes.txt',
    expect.stringContaining('Euros'),
  ]);
  expect(existsSync(join(cwd, 'menu.csv'))).toBe(false);

  await interview.ask('Write it');
  expect(world.read('cafe/menu.csv')).toBe('x');

  const started = await world.json('brief', 'start', '--from', id.slice(0, 8), '--goal');
  expect(started).toMatchObject({ cwd, mode: 'acceptEdits', effort: 'low' });
  expect(started.title).toMatch(/^Price the café menu/);
  const fresh = await followSession(world, started.id);
  await fresh.sees('Started');
  expect(fresh.texts('user')).toEqual([SENT]);
  expect(started.goal).toMatchObject({ condition: 'menu.csv has 12 rows' });
});
