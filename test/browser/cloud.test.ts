import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { startRopewalk } from '../rig/start.ts';
import { dialog, expectState, openId, pickFromMenu, runCommand, sessionLinks } from './frame.ts';

async function startSite() {
  const site = { address: '', visits: 0 };
  const server = createServer((_, response) => response.end(`Visit ${++site.visits}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  site.address = `127.0.0.1:${(server.address() as any).port}`;
  return site;
}

test('a cloud session is set up, let out to a site, reclaimed and reopened, and its work comes home', async () => {
  const world = await startRopewalk({ env: { ANTHROPIC_API_KEY: undefined } });
  const site = await startSite();
  world.write('.claude/settings.json', { permissions: { allow: ['WebSearch'] } });
  world.commitAll();
  const page = await openPage(world.signInUrl());
  const button = (name: string) => page.getByRole('button', { name, exact: true });

  const untrusted = page.getByText('brings settings of its own');
  await untrusted.waitFor();
  await pickFromMenu(page, /^Where/, /^Cloud sandbox/);
  await untrusted.waitFor({ state: 'detached' });
  await button('Set up sandboxes…').click();
  await button('Set the key for model').click();
  await page.getByLabel('Key', { exact: true }).fill('scripted-model-key');
  await button('Store').click();
  await page.getByText('Sandboxes are ready').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await dialog(page, 'Settings').getByRole('button', { name: 'Close' }).click();
  await page.getByText('Reaches only the model').waitFor();
  await button('Options…').click();
  await page.getByLabel('Set-up script').fill('git init --quiet; echo Set up > ready.txt');
  await button('Use these').click();
  await pickFromMenu(page, /^Source/, 'Uploaded files…');
  world.write('uploads/deep/one.txt', 'One');
  world.write('uploads/.env', 'KEY=1');
  await page.locator('input[webkitdirectory]').setInputFiles(`${world.project}/uploads`);
  await page.getByText('1 file that may hold credentials: uploads/.env').waitFor();
  await button('Upload').click();
  await page.getByText('with 1 uploaded file').waitFor();
  await say(page, '!cat ready.txt $(find . -name one.txt)');
  await expect.poll(() => page.getByRole('log').innerText()).toContain('Set up\nOne');
  await sessionLinks(page).getByRole('img', { name: 'Cloud' }).waitFor();
  await expectState(page, 'Idle');
  const id = openId(page);

  // The proxy is named, as loopback would otherwise be the sandbox's own.
  const visit = `!echo Made inside > made.txt; no_proxy= NO_PROXY= git ls-remote http://${site.address}/`;
  await say(page, visit);
  const allow = page.getByRole('log').getByRole('button', { name: `Allow ${site.address}` });
  await allow.waitFor();
  expect(site.visits).toBe(0);
  await runCommand(page, 'rail');
  await allow.click();
  await button(`Remove ${site.address}`).waitFor();
  await say(page, visit);
  await expect.poll(() => site.visits).toBeGreaterThan(0);

  await page.keyboard.press('ControlOrMeta+Shift+E');
  const files = page.getByRole('region', { name: 'Files' });
  await files.getByRole('treeitem', { name: 'made.txt' }).click();
  await files.getByText(/^Read-only/).waitFor();
  await world.api.sessions.end({ id });
  await files.getByText('The sandbox was reclaimed').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await files.getByRole('button', { name: 'Reopen' }).click();
  await files.getByText('Made inside').waitFor();

  await button('Bring home…').click();
  await dialog(page, 'Bring the work home').getByLabel('Branch').fill('from-cloud');
  await button('Make the branch').click();
  await page.getByText('The work is on the branch from-cloud').waitFor();
  expect(world.git(['show', 'from-cloud:made.txt'])).toBe('Made inside\n');
  await say(page, '!git add -A; git commit -qm Made; touch later; git stash -u');
  await page.getByRole('log').getByText('Saved working directory').waitFor();
  await button('Bring home…').click();
  await button('Make the branch').click();
  const report = dialog(page, 'The work is on 2 branches');
  const stashBranch = await report.getByRole('listitem').locator('code').innerText();
  expect(world.git(['ls-tree', '--name-only', stashBranch])).toContain('later');
  await button('Done').click();
  const [download] = await Promise.all([page.waitForEvent('download'), button('Download').click()]);
  expect(execFileSync('tar', ['-tzf', await download.path()]).toString()).toContain('made.txt');

  // The next starts from the host's folder, never from the path inside.
  await runCommand(page, 'new session');
  await page.getByText(`Claude starts in ${world.project}`, { exact: true }).waitFor();
}, 120_000);
