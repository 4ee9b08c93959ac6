import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { testWorld } from '../rig/start.ts';
import { finishedSession } from './frame.ts';

const root = join(import.meta.dirname, '../..');
const pane = (page: Page) => page.locator('[data-kind=browser]');
const button = (page: Page, name: string) => pane(page).getByRole('button', { name, exact: true });
const frame = (page: Page) => pane(page).frameLocator('iframe');
const shows = (page: Page, name: string) => frame(page).getByRole('heading', { name }).waitFor();
const inFrame = (page: Page, code: string) => page.frames()[1].evaluate<any>(code);

async function openBrowserPane(world, id: string) {
  const page = await openPage(world.signInUrl(id));
  await page.getByRole('textbox', { name: 'Message', exact: true }).press('Control+Shift+B');
  return page;
}

const mainScript = (words: string) =>
  `document.querySelector('h1').textContent = '${words}'; import.meta.hot.accept();`;

test('two worktrees run Vite side by side, and an edit reaches the preview without a reload', async () => {
  const world = await testWorld({ env: { npm_config_update_notifier: 'false' } });
  world.env.PATH += `:${root}/node_modules/.bin`;
  await world.startHub();
  world.write('package.json', { scripts: { dev: 'vite --strictPort' } });
  world.write('index.html', '<h1></h1><script type="module" src="/main.js"></script>');
  world.write('main.js', mainScript('First'));
  world.commitAll();
  const worktree = join(world.root, 'second');
  world.git(['worktree', 'add', '--quiet', worktree]);
  world.write(join(worktree, 'main.js'), mainScript('Second'));
  const { id } = await finishedSession(world, 'Hello');
  const other = await world.api.sessions.create({ cwd: worktree });

  const page = await openBrowserPane(world, id);
  await pane(page).getByText('npm run dev -- --port $PORT # dev: vite --strictPort').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  const sockets: string[] = [];
  page.on('websocket', (socket) => sockets.push(new URL(socket.url()).host));
  // Vite tells an edit only to a page that has connected by then.
  let connections = 0;
  page.on('console', (line) => line.text().includes('connected.') && connections++);
  const [second] = await Promise.all([
    world.json('dev', 'start', other.id),
    button(page, 'Start').click(),
  ]);
  await shows(page, 'First');
  expect(await (await fetch(`${second.url}main.js`)).text()).toContain('Second');

  await expect.poll(() => connections).toBe(1);
  await button(page, 'Reload').click();
  await expect.poll(() => connections).toBe(2);
  await shows(page, 'First');
  await inFrame(page, 'window.kept = true');
  world.write('main.js', mainScript('Edited'));
  await shows(page, 'Edited');
  expect(await inFrame(page, 'window.kept')).toBe(true);
  // Vite would otherwise go round the tunnel, straight to its own port.
  expect([...new Set(sockets)]).toEqual([await inFrame(page, 'location.host')]);

  await button(page, 'Server log').click();
  await pane(page).getByText('hmr update /main.js').waitFor();
  await button(page, 'Stop').click();
  await pane(page).getByText('Stopped').waitFor();

  // Without a script the folder is served as it is, and a page reloads when its file changes.
  world.write('package.json', {});
  world.write('index.html', '<h1>Plain</h1>');
  await page.reload();
  await pane(page).getByText("Serve this folder's files").waitFor();
  const listening = page.waitForResponse(/changes\?/);
  await button(page, 'Start').click();
  await listening;
  world.write('index.html', '<h1>Rewritten</h1>');
  await shows(page, 'Rewritten');

  // As a build does: the output directory is deleted, and later replaced by a rename.
  world.write('site/docs/index.html', '<h1>Built</h1>');
  const address = pane(page).getByRole('textbox', { name: 'Address' });
  await address.fill('/site/docs/');
  await address.press('Enter');
  await shows(page, 'Built');
  rmSync(join(world.project, 'site'), { recursive: true });
  await frame(page).getByText('There is no such file').waitFor();
  world.write('site/docs/index.html', '<h1>Rebuilt</h1>');
  await shows(page, 'Rebuilt');
  world.write('next/docs/index.html', '<h1>Swapped</h1>');
  renameSync(join(world.project, 'site'), join(world.project, 'previous'));
  renameSync(join(world.project, 'next'), join(world.project, 'site'));
  await shows(page, 'Swapped');
  world.write('site/docs/index.html', '<h1>Edited</h1>');
  await shows(page, 'Edited');
});

test('a previewed page has its cookies and its widths, and nothing of Ropewalk', async () => {
  const world = await borrowRopewalk();
  const program = join(root, 'test/fixtures/dev-server.mjs');
  const app = { name: 'app', program, env: { GREETING: 'Hello' } };
  world.write('.claude/launch.json', { configurations: [app, { name: 'empty' }] });
  const { id } = await finishedSession(world, 'Hello');
  const page = await openBrowserPane(world, id);
  await pane(page).getByText('configuration 2: it needs a runtimeExecutable').waitFor();
  await button(page, 'Start').click();
  await shows(page, 'Hello stranger');

  const address = pane(page).getByRole('textbox', { name: 'Address' });
  await address.fill('login');
  await address.press('Enter');
  await shows(page, 'Hello user=ada');
  await expect.poll(() => address.inputValue()).toBe('/home');
  await inFrame(page, `history.pushState(null, '', '/deep?x=1')`);
  await expect.poll(() => address.inputValue()).toBe('/deep?x=1');
  for (const [name, width] of Object.entries({ 'Phone width': 390, 'Desktop width': 1280 })) {
    await button(page, name).click();
    await expect.poll(() => inFrame(page, 'innerWidth')).toBe(width);
  }

  await frame(page)
    .getByRole('heading')
    .click({ position: { x: 2, y: 2 } });
  await expect(inFrame(page, `top.location = '/away'`)).rejects.toThrow('SecurityError');
  await expect(inFrame(page, 'top.localStorage')).rejects.toThrow('SecurityError');
  expect(await inFrame(page, 'localStorage.length')).toBe(0);
  const askHub = `fetch('${world.url}/api/status', { headers: { authorization: 'Bearer ${world.token}' } })`;
  await expect(inFrame(page, askHub)).rejects.toThrow('Failed to fetch');

  const origin = await inFrame(page, 'location.origin');
  await world.killHub();
  await pane(page).getByText('Unknown').waitFor();
  await world.startHub();
  await expect.poll(() => fetch(`${origin}/`).then(({ status }) => status)).toBe(200);
  const [tab] = await Promise.all([
    page.context().waitForEvent('page'),
    button(page, 'Open in a new tab').click(),
  ]);
  await tab.getByRole('heading', { name: 'Hello user=ada' }).waitFor();
  expect(await tab.evaluate('[location.href, opener]')).toEqual([`${origin}/deep?x=1`, null]);

  await fetch(`${origin}/crash`);
  await pane(page).getByText('It exited with code 3.').waitFor();
  await pane(page)
    .getByText(/^pid \d+ at/)
    .waitFor();
});

test("a static preview's links, assets and reloads work, in the pane and in a tab", async () => {
  const world = await borrowRopewalk();
  world.write('index.html', '<h1>Home</h1><a href="guide?draft&q=a%20b#end">Guide</a>');
  world.write('guide/index.html', '<h1></h1><script type="module" src="../main.js"></script>');
  world.write(
    'main.js',
    `document.querySelector('h1').append(await (await fetch('title.txt')).text());`,
  );
  world.write('guide/title.txt', 'Fetched');
  const { id } = await finishedSession(world, 'Hello');
  const page = await openBrowserPane(world, id);
  await button(page, 'Start').click();
  await frame(page).getByRole('link').click();
  await shows(page, 'Fetched');
  const address = '/guide/?draft&q=a%20b#end';
  await expect.poll(() => pane(page).getByLabel('Address').inputValue()).toBe(address);

  // The tab must get in by its own URL.
  await page.context().clearCookies();
  const [tab] = await Promise.all([
    page.context().waitForEvent('page'),
    button(page, 'Open in a new tab').click(),
  ]);
  await tab.getByRole('heading', { name: 'Fetched' }).waitFor();
  expect(tab.url()).toBe(new URL(tab.url()).origin + address);
  world.write('guide/title.txt', 'Reloaded');
  await Promise.all([tab.reload().catch(() => {}), button(page, 'Reload').click()]);
  await tab.getByRole('heading', { name: 'Reloaded' }).waitFor();
  await shows(page, 'Reloaded');
});
