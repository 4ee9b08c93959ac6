import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { gate } from '../model/scripts.ts';
import { allowBash } from '../rig/bash.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { isRunning, pidIn } from '../rig/sessions.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { boxOf, expectText } from './composing.ts';
import { dialog, expectState, HOSTILE, header, inLog } from './frame.ts';
import { inSteps } from './transcript-rig.ts';

test('the ring, /context and the rail show the same; connectors switch and reconnect', async () => {
  const world = await borrowRopewalk();
  const server = join(import.meta.dirname, '../fixtures/lingering-server.mjs');
  const working = { command: process.execPath, args: [server, join(world.project, 'server.pid')] };
  const broken = { command: join(world.root, 'missing') };
  world.write(join(world.env.CLAUDE_CONFIG_DIR, '.claude.json'), {
    mcpServers: { working, broken },
  });
  world.write('CLAUDE.md', 'Tie every knot twice.\n');
  const { id } = await world.api.sessions.create({ cwd: world.project });
  await world.api.sessions.end({ id });
  const page = await openPage(world.signInUrl(id));
  const card = (name) => page.locator(`[data-card=${name}]`);
  const connector = (name) => card('connectors').getByRole('listitem').filter({ hasText: name });

  await header(page).getByRole('button', { name: 'Context: not measured' }).waitFor();
  await page.keyboard.press('Control+.');
  await card('connectors').getByRole('button', { name: 'Connect', exact: true }).waitFor();
  expect(await card('worktree').count()).toBe(0);
  await card('context').getByRole('button', { name: 'Measure' }).click();
  await card('context').getByText('CLAUDE.md').waitFor();
  await connector('broken').getByText('Failed', { exact: true }).waitFor();
  await connector('working').getByText('Connected · 1 tool').click();
  await card('connectors').getByText('linger', { exact: true }).waitFor();
  await card('context')
    .getByText(/^working/)
    .waitFor();
  expect(world.model.requests).toEqual([]);

  const first = await pidIn(world, 'server.pid');
  await page.getByRole('button', { name: 'Reconnect working' }).click();
  await expect.poll(() => pidIn(world, 'server.pid')).not.toBe(first);
  await connector('working').getByText('Connected').waitFor();
  await page.getByRole('switch', { name: 'working', checked: true }).click();
  await connector('working').getByText('Off', { exact: true }).waitFor();
  await page.getByRole('switch', { name: 'working', checked: false }).click();
  await connector('working').getByText('Connected').waitFor();

  world.model.usage = { input_tokens: 90_000 };
  await say(page, 'first');
  await card('context')
    .getByText(/^9\d\.\dk of/)
    .waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await say(page, '/context ');
  const legend = (scope) => scope.locator('[aria-label="What fills the context"]').innerText();
  await vi.waitFor(async () => {
    expect(await legend(dialog(page, 'Context'))).toBe(await legend(card('context')));
  }, 20_000);
  const full = await dialog(page, 'Context')
    .getByText(/% full$/)
    .innerText();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Escape');
  await header(page)
    .getByRole('button', { name: `Context: ${full}` })
    .waitFor();

  world.model.usage = {};
  await boxOf(page).fill('half a thought');
  await card('context').getByRole('button', { name: 'Compact' }).click();
  await inLog(page, 'Conversation compacted');
  await card('context').getByText(full).waitFor({ state: 'detached' });
  await expectText(boxOf(page), 'half a thought');
});

test("background tasks show a shell's output and a subagent's steps live, and stop", async () => {
  const command = 'echo $$ > shell.pid; exec tail -f log.txt';
  const main = inSteps(
    [{ tool: 'Bash', input: { command, description: 'Watch the log', run_in_background: true } }],
    [{ tool: 'Agent', input: { description: 'Explore', prompt: 'Look', run_in_background: true } }],
    'Both are running.',
  );
  const helper = inSteps(
    [{ tool: 'Bash', input: { command: 'echo first' } }],
    [{ tool: 'Bash', input: { command: 'echo second' } }],
  );
  const [second, never] = [gate(), gate()];
  const world = await borrowRopewalk({
    async script(request) {
      if (request.kind !== 'subagent') return request.prompt === 'go' ? main(request) : 'Noted.';
      await [undefined, second, never][request.results.length]?.opened;
      return helper(request);
    },
  });
  allowBash(world);
  world.write('log.txt', 'started\n');
  const { id } = await world.api.sessions.create({ cwd: world.project, text: 'go' });
  const page = await openPage(world.signInUrl(id));
  await expectState(page, 'Background');
  await header(page).getByRole('button', { name: '2 background tasks' }).click();
  const pane = page.locator('[data-kind=tasks]');

  const steps = pane.getByRole('region', { name: 'Steps of Explore' });
  await steps.getByText('echo first').waitFor();
  second.open();
  await steps.getByText('echo second').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await pane.getByRole('button', { name: 'Stop Explore' }).click();
  await pane.getByText('Subagent · Stopped').waitFor();

  await pane.getByRole('button', { name: /^Watch the log/ }).click();
  const output = pane.getByRole('region', { name: 'Output of Watch the log' });
  await output.getByText('started').waitFor();
  world.write('log.txt', `started\n${'more\n'.repeat(200)}\x1b[31m${HOSTILE}\x1b[0m\n`);
  await output.getByText(`more ${HOSTILE}`).waitFor();
  const gapToEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight;
  await expect.poll(() => output.evaluate(gapToEnd)).toBeLessThan(2);
  expect(await accessibilityFaults(page)).toEqual([]);

  const shell = await pidIn(world, 'shell.pid');
  await pane.getByRole('button', { name: 'Stop Watch the log' }).click();
  await pane.getByText('Command · Stopped').waitFor();
  await expect.poll(() => isRunning(shell)).toBe(false);
  await header(page)
    .getByRole('button', { name: /^\d background/ })
    .waitFor({ state: 'detached' });
  await output.getByText(HOSTILE).waitFor();
});
