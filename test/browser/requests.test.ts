import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { callTool, proposePlan } from '../model/scripts.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { boxOf, expectText, PHONE, shown } from './composing.ts';
import { runCommand } from './frame.ts';

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

/** Waits until the form takes answers, as its buttons fade in until then. */
async function faultsOfForm(page: Page, name: string) {
  await button(page, name).click({ trial: true });
  return accessibilityFaults(page);
}

const runsPrompt = ({ prompt, results }) =>
  results.length > 0
    ? `Tool said: ${results[0].text}`
    : [{ tool: 'Bash', input: { command: prompt } }];

test('Claude edits a file after Allow, across a reload; Deny and Always allow', async () => {
  const world = await borrowRopewalk();
  const file_path = world.write('greeting.txt', 'Hello, world\n');
  world.model.script = ({ results }) =>
    [
      [{ tool: 'Read', input: { file_path } }],
      [{ tool: 'Edit', input: { file_path, old_string: 'world', new_string: 'Ropewalk' } }],
    ][results.length] ?? 'I changed the greeting.';
  const page = await openPage(world.signInUrl());
  const form = page.getByRole('form', { name: /Claude wants to use/ });

  await say(page, 'Change the greeting');
  await form.waitFor();
  await page.keyboard.type('still typing');
  await page.reload();
  await expectText(boxOf(page), 'still typing');
  expect(await faultsOfForm(page, 'Allow')).toEqual([]);
  expect(await form.textContent()).toMatch(/Edit.*Times out in 1[12]h.*greeting\.txt.*Ropewalk/s);
  expect(world.read(file_path)).toBe('Hello, world\n');
  await button(page, 'Allow').click();
  await shown(page, 'I changed the greeting.');
  expect(world.read(file_path)).toBe('Hello, Ropewalk\n');

  world.model.script = runsPrompt;
  await say(page, 'touch a\u202Etxt.sh');
  await form.getByText('1 invisible character').waitFor();
  expect(await form.textContent()).toContain('touch a⟨U+202E⟩txt.sh');
  expect(await form.textContent()).not.toContain('\u202E');
  await form.getByRole('textbox').fill('That name is a trick');
  await page.getByRole('link', { name: 'Scheduled' }).click();
  await page.getByText('No scheduled tasks yet').waitFor();
  await page.goBack();
  await page.reload();
  await expectText(form.getByRole('textbox'), 'That name is a trick');
  await button(page, 'Deny').click();
  await shown(page, /Tool said:.*That name is a trick/);
  expect(await boxOf(page).inputValue()).toBe('');

  await say(page, 'git init -q');
  const rule = await form.getByText('Always allow saves').locator('code').textContent();
  await form.getByRole('textbox').fill('Second thoughts');
  await button(page, 'Always allow').click();
  await button(page, 'Copy it').click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe('Second thoughts');
  expect(await boxOf(page).inputValue()).toBe('');
  const rules = () => world.api.folders.rules({ cwd: world.project });
  await expect.poll(rules).toMatchObject([{ rule, behavior: 'allow' }]);
});

test('two requests: oldest first, and a second click or key never answers the next', async () => {
  const world = await borrowRopewalk();
  const reads = ['one', 'two'].map((name) => ({
    tool: 'Read',
    input: { file_path: world.write(join(world.root, `outside/${name}.txt`), `text ${name}`) },
  }));
  world.model.script = ({ results }) => (results.length > 0 ? 'Done' : reads);
  const page = await openPage(world.signInUrl());
  await say(page, 'Read both');
  await page.getByRole('form').getByText('1 of 2').waitFor();
  const [{ pending }] = await world.api.sessions.list({});
  const [older, newer] = pending.map(({ input }) => input.file_path as string);
  expect(await page.getByRole('form').textContent()).toContain(older.split('/').at(-1));

  // Clicks Allow, and presses its keys, in the very frame in which the second request appears.
  await page.evaluate((name) => {
    const observer = new MutationObserver(() => {
      const form = document.querySelector('form');
      if (!form?.textContent.includes(name)) return;
      observer.disconnect();
      [...form.querySelectorAll('button')].find((one) => one.textContent === 'Allow')!.click();
      const keys = { key: 'Enter', ctrlKey: true, shiftKey: true };
      window.dispatchEvent(new KeyboardEvent('keydown', keys));
    });
    observer.observe(document.body, { childList: true, subtree: true });
  }, newer.split('/').at(-1)!);
  await button(page, 'Allow').click({ trial: true });
  await page.keyboard.press('Control+Shift+Enter');
  await page.getByRole('form').getByText('1 of 2').waitFor({ state: 'detached' });
  await button(page, 'Deny').click({ trial: true });
  await page.keyboard.press('Control+Shift+X');

  const { results } = await world.model.asked((request) => request.results.length === 2);
  const allowed = results.filter(({ isError }) => !isError);
  expect(allowed).toMatchObject([{ text: expect.stringContaining(world.read(older)) }]);
});

test('a small phone shows the command, beside a to-do list and a long rule', async () => {
  const command = `sh add.sh ${'Pitchfern-Tar '.repeat(5)}last`;
  const steps = [
    { tool: 'TaskCreate', input: { subject: 'Add the firms', description: 'All of them' } },
    { tool: 'Bash', input: { command } },
  ];
  const world = await borrowRopewalk({
    script: ({ results }) => [steps[results.length] ?? { text: 'Done' }],
  });
  const { id } = await world.api.sessions.create({ cwd: world.project, text: 'go' });
  const viewport = { width: 390, height: 664 };
  const phone = await openPage(world.signInUrl(id), { ...PHONE, viewport });
  await button(phone, 'Always allow').waitFor();

  const details = phone.getByRole('region', { name: 'Request details' });
  await details.getByText('last').waitFor();
  await expect
    .poll(() => details.evaluate((frame) => frame.scrollHeight - frame.clientHeight))
    .toBe(0);

  await runCommand(phone, 'settings');
  const { x, width } = await phone.getByRole('tab', { name: 'Trash' }).boundingBox();
  expect(x + width).toBeLessThan(viewport.width);
  await phone.keyboard.press('Escape');
  await phone.getByRole('dialog').waitFor({ state: 'detached' });

  await runCommand(phone, 'inbox');
  await phone.locator('h1:focus', { hasText: 'Inbox' }).waitFor();
});

test('a long input on a phone keeps its buttons in view; of two answers one wins', async () => {
  const world = await borrowRopewalk({ script: runsPrompt });
  const { id } = await world.json('new', `echo ran >> runs${'\n'.repeat(200)}touch last`);
  const desk = await openPage(world.signInUrl(id));
  const phone = await openPage('about:blank', PHONE);
  // The phone hears nothing once it answers, until the desk's answer has been counted.
  let heldBack: (() => void)[] | undefined;
  await phone.routeWebSocket('**/ws', (route) => {
    route.connectToServer().onMessage((message) => {
      if (heldBack) heldBack.push(() => route.send(message));
      else route.send(message);
    });
  });
  await phone.goto(world.signInUrl(id));

  await phone.getByText('More below').waitFor();
  expect(await faultsOfForm(phone, 'Allow')).toEqual([]);
  for (const name of ['Allow', 'Deny']) {
    const { y, height } = (await button(phone, name).boundingBox())!;
    expect(height).toBeGreaterThanOrEqual(44);
    expect(y + height).toBeLessThan(PHONE.viewport.height);
  }

  await phone.getByRole('form').getByRole('textbox').fill('Not now');
  heldBack = [];
  await button(desk, 'Allow').click();
  await shown(desk, 'Tool said');
  await button(phone, 'Deny').tap();
  for (const pass of heldBack) pass();
  heldBack = undefined;

  await phone.getByText('already settled').waitFor();
  await phone.getByRole('form').waitFor({ state: 'detached' });
  await button(phone, 'Copy it').tap();
  await expect.poll(() => phone.evaluate(() => navigator.clipboard.readText())).toBe('Not now');
  expect(await boxOf(phone).inputValue()).toBe('');
  expect(world.read('runs')).toBe('ran\n');
  expect(existsSync(join(world.project, 'last'))).toBe(true);
});

test('questions are answered or declined; a plan is sent back, then approved', async () => {
  const question = (text, multiSelect, ...labels) => ({
    question: text,
    header: text.slice(6, -1),
    multiSelect,
    options: labels.map((label) => ({ label, description: `Use ${label}` })),
  });
  const questions = [
    question('Which store?', false, 'SQLite', 'Files'),
    question('Which checks?', true, 'Lint', 'Types', 'Tests'),
  ];
  const world = await borrowRopewalk({ script: callTool('AskUserQuestion', { questions }) });
  const page = await openPage(world.signInUrl());

  await say(page, 'Ask me');
  await page.getByRole('radio', { name: 'SQLite' }).check();
  expect(await faultsOfForm(page, 'Decline')).toEqual([]);
  expect(await button(page, 'Answer').isDisabled()).toBe(true);
  for (const name of ['Tests', 'Lint']) await page.getByRole('checkbox', { name }).check();
  const own = page.getByRole('textbox', { name: 'Your own answer' });
  await own.first().fill('Paper');
  await own.last().fill('Spelling');
  await own.last().press('Enter');
  await shown(page, /Tool said:.*Which store.*"Paper".*Which checks.*Lint, Tests, Spelling/);

  await say(page, 'Ask again');
  await button(page, 'Decline').click();
  await world.model.asked(({ prompt, results }) => prompt === 'Ask again' && results[0]?.isError);

  world.model.script = (request) => {
    if (request.results.length < 2) return proposePlan('## Steps\n\n- Lay the rope')(request);
    if (request.results.length === 4) return 'Starting';
    // Claude Code refuses to propose an unchanged plan file again.
    const results = request.results.slice(2);
    return proposePlan('## Steps\n\n- Twist the rope')({ ...request, results });
  };
  const [{ id }] = await world.api.sessions.list({});
  await world.api.sessions.wait({ id });
  await world.api.sessions.update({ id, mode: 'plan' });
  await say(page, 'Plan it');
  await page.getByRole('form').getByRole('heading', { name: 'Steps' }).waitFor();
  expect(await faultsOfForm(page, 'Approve')).toEqual([]);
  await page.getByRole('textbox', { name: 'Feedback' }).fill('Twist it first');
  await button(page, 'Keep planning').click();
  await world.model.asked(({ results }) => results[1]?.text.includes('Twist it first'));
  await button(page, 'Approve and accept edits').click();
  await shown(page, /^Starting$/);
  expect((await world.api.sessions.get({ id })).mode).toBe('acceptEdits');
});

test('an MCP server’s form and link are answered in the page, and by the CLI', async () => {
  const world = await borrowRopewalk({
    script: (request) => callTool(`mcp__deployer__${request.prompt}`, {})(request),
  });
  const server = join(import.meta.dirname, '../fixtures/elicit-server.mjs');
  const SIGN_IN_URL = `${world.model.url}/sign-in`;
  world.write(join(world.env.CLAUDE_CONFIG_DIR, '.claude.json'), {
    mcpServers: { deployer: { command: process.execPath, args: [server], env: { SIGN_IN_URL } } },
  });
  world.write(join(world.env.CLAUDE_CONFIG_DIR, 'settings.json'), {
    permissions: { allow: ['mcp__deployer'] },
  });
  const { id } = await world.json('new', 'configure');
  const page = await openPage(world.signInUrl(id));
  const field = (name) => page.getByRole('form').getByLabel(name);
  async function serverHeard() {
    await page.getByRole('form').waitFor({ state: 'detached' });
    await world.api.sessions.wait({ id });
    return JSON.parse(world.model.requests.at(-1)!.results[0].text.split('\n')[0]);
  }

  await field('Replicas').fill('12');
  await button(page, 'Submit').click();
  await page.getByText('Enter at most 9.').waitFor();
  expect(await page.getByText('This is required.').count()).toBe(2);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.type('web');
  await field('Replicas').fill('3');
  await field('Share of traffic').fill('0.5');
  await field('Region').selectOption('Europe');
  await field('smoke').check();
  await button(page, 'Submit').click();
  expect(await serverHeard()).toEqual({
    action: 'accept',
    content: {
      service: 'web',
      replicas: 3,
      share: 0.5,
      dryRun: true,
      region: 'eu',
      checks: ['smoke'],
    },
  });

  await say(page, 'configure');
  await field('Service').waitFor();
  await world.json('answer', id, '{"service":"api","region":"us"}');
  expect(await serverHeard()).toMatchObject({ content: { service: 'api', region: 'us' } });

  await say(page, 'configure');
  await button(page, 'Decline').click();
  expect(await serverHeard()).toEqual({ action: 'decline' });

  await say(page, 'authorize');
  expect(await faultsOfForm(page, 'Open the page')).toEqual([]);
  const visit = page.context().waitForEvent('request', (request) => request.url() === SIGN_IN_URL);
  await button(page, 'Open the page').click();
  await visit;
  expect(await serverHeard()).toMatchObject({ action: 'accept' });
});

test('a request marked defaultToNo ignores the Allow shortcut', async () => {
  const world = await borrowRopewalk({ script: runsPrompt });
  const { id } = await world.api.sessions.create({ cwd: world.project, text: 'touch made' });
  const page = await openPage('about:blank');
  // No scripted call is known to make Claude Code set the flag, so it is added in transit.
  await page.routeWebSocket('**/ws', (client) => {
    client.connectToServer().onMessage((message) => {
      client.send(String(message).replaceAll('"kind":"permission"', '$&,"defaultToNo":true'));
    });
  });
  await page.goto(world.signInUrl(id));
  await button(page, 'Deny').click({ trial: true });
  await page.keyboard.press('Control+Shift+Enter');
  await page.keyboard.press('Control+Shift+X');
  await page.getByText('Tool said: The user denied this.').waitFor();
  expect(existsSync(join(world.project, 'made'))).toBe(false);
});
