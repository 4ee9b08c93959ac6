import type { Page } from 'playwright-core';
import { ONE_PANE } from '../../src/core/layout/layout.ts';
import { allowBash, runsCommands } from '../../test/rig/bash.ts';
import { median, type Row, repeat, timed } from '../report.ts';
import { type Bench, clickToWord, fillRepository, startBench } from '../rig.ts';

const ROUNDS = 3;
const SIZES = [
  { files: 50, target: 150 },
  { files: 50_000, target: 500 },
];

/** Each is open once it shows this text, which only its own data holds. */
const PANES = [
  { name: 'Changes', shows: 'editedByBash' },
  { name: 'Files', shows: 'pkg0' },
  { name: 'Terminal', shows: 'ready-prompt' },
  { name: 'Browser', shows: 'npm run dev' },
  { name: 'Plan', shows: 'Claude has listed none' },
  { name: 'Background tasks', shows: 'No background' },
  { name: 'Side chat', shows: 'Ask about' },
];

function writeRepository({ world }: Bench, files: number): void {
  world.write('package.json', { scripts: { dev: 'node server.js' } });
  world.write(`${world.env.HOME}/.bash_profile`, 'PS1="ready-prompt "\n');
  fillRepository(world, files);
}

async function clickToPaint(page: Page, { name, shows }: (typeof PANES)[number]) {
  await page.getByRole('button', { name: /^Panes/ }).click();
  const item = page.getByRole('menuitem', { name });
  await item.waitFor();
  return clickToWord(item, shows);
}

async function* measure(files: number, target: number): AsyncIterable<Row> {
  await using bench = await startBench(runsCommands);
  const { world } = bench;
  const { api } = world;
  const row = (what: string, value: number, limit?: number): Row => ({
    measure: `${files} files: ${what}`,
    value,
    unit: 'ms',
    target: limit,
  });
  allowBash(world);
  writeRepository(bench, files);
  const { id } = await api.sessions.create({ cwd: world.project });
  await api.sessions.warm({ id });
  const edit = async () => {
    await api.messages.send({ id, text: '$ printf "%s%s\\n" edited ByBash >>pkg0/mod0/file0.ts' });
    await api.sessions.wait({ id });
  };
  yield row('a turn with one command, and the first snapshot', await timed(edit));
  yield row('the same, later', median(await repeat(ROUNDS, () => timed(edit))));

  for (const pane of PANES) {
    const times = await repeat(ROUNDS, async () => {
      // A page with an empty cache, so that the pane's code is fetched too.
      const page = await bench.newPage();
      await page.goto(world.signInUrl(id));
      await page.getByText('Ran it').last().waitFor();
      const time = await clickToPaint(page, pane);
      await page.close();
      await api.layouts.remember({ layout: ONE_PANE });
      for (const terminal of await api.terminals.list({ id })) {
        await api.terminals.close({ id, terminalId: terminal.terminalId });
      }
      return time;
    });
    yield row(`open ${pane.name}`, median(times), target);
  }

  const [{ itemId: to }] = await api.rewinds.points({ id });
  const calls = {
    'list the changes, API': () => api.changes.list({ id, scope: 'session' }),
    'list the changes, CLI': () => world.json('changes', id),
    'preview a rewind, API': () => api.rewinds.preview({ id, to }),
  };
  for (const [what, call] of Object.entries(calls)) {
    yield row(what, median(await repeat(ROUNDS, () => timed(call))));
  }
  yield row('rewind, API', await timed(() => api.rewinds.apply({ id, to })));
  const inWorktree = () => api.sessions.create({ cwd: world.project, worktree: true });
  yield row('new session in a worktree, API', await timed(inWorktree));
}

export default async function* (): AsyncIterable<Row> {
  for (const { files, target } of SIZES) yield* measure(files, target);
}
