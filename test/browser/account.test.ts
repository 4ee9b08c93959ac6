import { expect, test } from 'vitest';
import { openPage } from '../rig/browser.ts';
import { startSession } from '../rig/sessions.ts';
import { startRopewalk } from '../rig/start.ts';

test('with an API key and a subscription, no request is sent until one is chosen', async () => {
  const world = await startRopewalk();
  world.write(`${world.env.CLAUDE_CONFIG_DIR}/.credentials.json`, {
    claudeAiOauth: {
      accessToken: 'scripted-token',
      expiresAt: Date.now() + 86_400_000,
      scopes: ['user:inference'],
      subscriptionType: 'max',
    },
  });
  const session = await startSession(world, 'first');
  expect((await session.settled()).failure).toContain('ropewalk account use');
  expect(world.model.requests).toEqual([]);

  const page = await openPage(world.signInUrl());
  const problems = page.getByRole('region', { name: 'Set-up problems' });
  await page.getByRole('heading', { name: 'What shall we work on?' }).hover();
  await problems.waitFor();
  await problems.getByRole('button', { name: 'Use my subscription' }).click();
  await problems.waitFor({ state: 'detached' });
  await session.send('second');
  await session.sees('Echo: second');
  await page.goto(world.signInUrl(session.id));
  await page.getByRole('button', { name: 'Show rail' }).click();
  await page.getByText(/^Subscription/).waitFor();

  expect(await world.json('account', 'use', 'api-key')).toEqual({ credential: 'api-key' });
  expect((await session.ask('third')).account).toBe('API key (ANTHROPIC_API_KEY)');
  expect(world.model.requests.map(({ prompt, usesApiKey }) => [prompt, usesApiKey])).toEqual([
    ['first', false],
    ['second', false],
    ['third', true],
  ]);
  await page.keyboard.press('Control+,');
  await page.getByRole('tab', { name: 'Computer' }).click();
  await page.getByRole('button', { name: 'Use the API key', pressed: true }).waitFor();
  const checks = await world.api.machine.doctor({});
  expect(checks.filter(({ status }) => status === 'error')).toEqual([]);
});
