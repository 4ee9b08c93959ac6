import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { callTool, proposePlan } from '../model/scripts.ts';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import {
  dialog,
  finishedSession,
  HOSTILE,
  menuItem,
  openId,
  PHONE,
  rowOf,
  runCommand,
} from './frame.ts';

const TWIST = { subject: 'Twist', description: 'The strands' };

const pane = (page: Page, id: number) => page.locator(`[data-pane="${id}"]`);
const boxIn = (page: Page, id: number) =>
  pane(page, id).getByRole('textbox', { name: 'Message', exact: true });

/** The visible panes in reading order, as "title left,top" in tenths; the focused one starred. */
const picture = (page: Page) =>
  page.locator('[data-pane]:not([inert])').evaluateAll((panes) =>
    panes
      .map((each) => ({
        title: each.querySelector('h1, h2').textContent,
        at: [each.style.left, each.style.top].map((at) => Math.round(parseFloat(at) / 10)),
        star: 'focused' in each.dataset ? '*' : '',
      }))
      .sort((a, b) => a.at[1] - b.at[1] || a.at[0] - b.at[0])
      .map(({ title, at, star }) => `${star}${title} ${at.join()}`),
  );
const expectPanes = (page: Page, ...panes: string[]) =>
  expect.poll(() => picture(page)).toEqual(panes);

/** Drags to a point of a pane, given in fractions of it. */
async function drag(page: Page, handle, id: number, x: number, y: number) {
  const box = await pane(page, id).boundingBox();
  const to = [box.x + x * box.width, box.y + y * box.height] as const;
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move(to[0] + 5, to[1], { steps: 3 });
  await page.locator(`[data-drop-target="${id}"]`).waitFor();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

test('panes split, move and zoom in place, and keys and files go to one of them', async () => {
  const world = await borrowRopewalk();
  world.commitAll();
  const elsewhere = join(world.env.HOME, 'elsewhere');
  world.write(join(elsewhere, 'a.txt'), 'a');
  const [one, two] = await Promise.all([
    finishedSession(world, 'Line\n\n'.repeat(80), { title: 'One' }),
    finishedSession(world, 'Hello', { title: 'Two', cwd: elsewhere }),
  ]);
  const page = await openPage(world.signInUrl(one.id));
  const log = pane(page, 1).getByRole('log');
  await log.getByText('Echo').waitFor();
  await log.hover();
  await page.mouse.wheel(0, -100_000);
  await expect.poll(() => log.evaluate((element) => element.scrollTop)).toBe(0);
  const firstLog = await log.elementHandle();

  await rowOf(page, 'Two').click({ modifiers: ['Alt'] });
  await expectPanes(page, 'One 0,0', '*Two 5,0');
  expect(openId(page)).toBe(two.id);
  await page.goBack();
  await expectPanes(page, '*One 0,0', 'Two 5,0');
  await rowOf(page, 'Two').click();
  await page.keyboard.press('Control+Shift+Backslash');
  await expectPanes(page, 'One 0,0', 'Two 5,0', '*New session 5,5');
  await pane(page, 3).getByText(`Claude starts in ${elsewhere}`).waitFor();
  await page.keyboard.type('For three');

  // A second new session has its own text, folder and worktree switch.
  await pane(page, 1).getByRole('button', { name: 'Panes' }).click();
  await menuItem(page, 'Split down').click();
  await expectPanes(page, 'One 0,0', 'Two 5,0', '*New session 0,5', 'New session 5,5');
  await pane(page, 4).getByRole('switch', { name: 'Worktree' }).click();
  expect(await pane(page, 3).getByRole('switch').count()).toBe(0);
  await boxIn(page, 4).fill('For four');
  await boxIn(page, 4).press('Enter');
  await boxIn(page, 3).click();
  await pane(page, 4).getByText('Echo: For four').waitFor();
  expect(await boxIn(page, 3).inputValue()).toBe('For three');
  expect(openId(page)).toBeUndefined();
  const four = (await world.api.sessions.list({})).find(({ id }) => ![one.id, two.id].includes(id));
  expect(await world.api.worktrees.get({ id: four.id })).toMatchObject({ base: 'main' });
  await world.api.sessions.wait({ id: four.id });
  await pane(page, 4).getByRole('button', { name: 'Close pane' }).click();

  await pane(page, 2)
    .getByRole('log')
    .evaluate((target) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(['x'], 'dropped.txt'));
      target.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    });
  await pane(page, 2).getByText('dropped.txt').waitFor();
  expect(await page.getByText('dropped.txt').count()).toBe(1);

  await drag(page, pane(page, 1).getByLabel('State'), 3, 0.5, 0.5);
  await expectPanes(page, 'New session 0,0', 'Two 5,0', '*One 5,5');
  await runCommand(page, 'Move pane left');
  await page.keyboard.press('Control+Shift+Period');
  await expectPanes(page, '*One 0,0');
  await page.keyboard.press('Control+Shift+Period');
  const separator = page.locator('[role=separator][aria-orientation=vertical]');
  await separator.press('ArrowLeft');
  await separator.press('ArrowLeft');
  await expectPanes(page, '*One 0,0', 'Two 4,0', 'New session 4,5');
  await separator.hover({ position: { x: 3, y: 100 } });
  await page.mouse.down();
  await page.mouse.move(272 + 0.6 * 1168, 100);
  await page.mouse.up();
  await expectPanes(page, '*One 0,0', 'Two 6,0', 'New session 6,5');
  expect(await firstLog.evaluate((each) => [each.isConnected, each.scrollTop])).toEqual([true, 0]);
  expect(await accessibilityFaults(page)).toEqual([]);

  await boxIn(page, 2).click();
  await page.keyboard.press('Control+F');
  await pane(page, 2).getByRole('searchbox').waitFor();
  expect(await page.getByRole('searchbox').count()).toBe(1);

  // Both ask, and the key answers only the one that has the focus.
  world.model.script = callTool('Bash', { command: 'touch made' });
  for (const { id } of [one, two]) await world.api.messages.send({ id, text: 'Make it' });
  const allow = (id: number) => pane(page, id).getByRole('button', { name: /^Allow/ });
  for (const id of [1, 2]) await allow(id).click({ trial: true });
  await page.keyboard.press('Control+Shift+BracketRight');
  await expectPanes(page, 'One 0,0', 'Two 6,0', '*New session 6,5');
  await page.keyboard.press('Control+Shift+X');
  await page.keyboard.press('Control+Shift+BracketLeft');
  await page.keyboard.press('Control+Shift+Enter');
  await expect.poll(() => existsSync(join(elsewhere, 'made'))).toBe(true);
  expect((await world.api.sessions.get({ id: one.id })).state).toBe('needs-you');

  await drag(page, rowOf(page, four.title), 1, 0.5, 0.9);
  await expectPanes(page, 'One 0,0', 'Two 6,0', `*${four.title} 0,5`, 'New session 6,5');
});

test('a layout with its tools and the rail comes back, by itself and by name', async () => {
  const world = await borrowRopewalk();
  world.commitAll();
  const two = await finishedSession(world, 'Hello', { title: 'Two' });
  world.model.script = proposePlan('## Steps\n\n- Lay the rope');
  const one = await finishedSession(world, 'Plan it', { title: 'One', mode: 'plan' });
  const page = await openPage(world.signInUrl(one.id));
  await page.getByRole('button', { name: 'Panes' }).click();
  await menuItem(page, 'Plan').click();
  const plan = page.locator('[data-kind=plan]');
  await plan.getByText('Lay the rope').waitFor();
  await plan.getByText('Waiting for your answer').waitFor();
  world.model.script = ({ results }) =>
    results.at(-1).text.includes('Twist') ? 'Done' : [{ tool: 'TaskCreate', input: TWIST }];
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  await plan.getByText('Approved').waitFor();
  await plan.getByText('Twist').waitFor();
  await plan.getByText('Lay the rope').waitFor();
  await rowOf(page, 'Two').click();
  await plan.getByText('None yet').waitFor();
  await page.goBack();

  await page.keyboard.press('Control+Period');
  const environment = page.locator('[data-card=environment]');
  await environment.getByText(world.project).waitFor();
  await environment.getByText('main').waitFor();
  world.git(['switch', '--quiet', '--create', 'other']);
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await environment.getByText('other').waitFor();
  await environment.getByRole('button', { name: 'Environment' }).click();

  await rowOf(page, 'Two').click({ button: 'right' });
  await menuItem(page, 'Open in a pane below').click();
  const three = ['One 0,0', 'Plan 5,0', '*Two 0,5'];
  await expectPanes(page, ...three);
  await runCommand(page, 'Save layout');
  await dialog(page, 'Save this layout').getByRole('textbox').fill(HOSTILE);
  await page.keyboard.press('Enter');
  await page.getByText('Saved the layout').waitFor();
  await expect.poll(async () => (await world.api.layouts.last())?.panes.length).toBe(3);

  // Another browser, after a restart of the hub.
  await world.killHub();
  await world.startHub();
  const phone = await openPage(world.signInUrl(two.id), PHONE);
  await expectPanes(phone, '*Two 0,0');
  expect(openId(phone)).toBe(two.id);
  await phone.getByRole('navigation', { name: 'Panes' }).getByText('Plan').click();
  await phone.locator('[data-kind=plan]').getByText('Lay the rope').waitFor();
  await phone.getByRole('button', { name: 'Close Plan' }).click();
  await expect.poll(async () => (await world.api.layouts.last()).panes.length).toBe(2);
  expect(await accessibilityFaults(phone)).toEqual([]);
  await phone.getByRole('button', { name: 'Show rail' }).click();
  await dialog(phone, 'Rail').locator('[data-card=environment]').getByText('other').waitFor();

  await page.reload();
  await expectPanes(page, ...three);
  await environment.getByRole('button', { name: 'Environment', expanded: false }).waitFor();

  // What a saved layout names may be gone, or come from a later version.
  const [{ layout }] = await world.api.layouts.list();
  layout.panes[1].kind = 'hologram';
  await world.api.layouts.save({ name: HOSTILE, layout, replace: true });
  await pane(page, 3).getByRole('button', { name: 'Close pane' }).click();
  await world.api.sessions.remove({ id: two.id });
  await runCommand(page, 'Open a saved layout');
  await dialog(page, 'Saved layouts').getByText(HOSTILE).click();
  await pane(page, 2).getByText('has no such pane').waitFor();
  await pane(page, 3).getByText('This session was deleted').waitFor();
  await runCommand(page, 'Open a saved layout');
  await dialog(page, 'Saved layouts').getByRole('button', { name: 'Delete' }).click();
  await dialog(page, 'Saved layouts').getByText('None yet').waitFor();
});

test('a preview and a terminal outlast every rearrangement, and keys lead out of them', async () => {
  const world = await borrowRopewalk();
  world.write('index.html', '<input>');
  const { id } = await world.api.sessions.create({ cwd: world.project, title: 'One' });
  const page = await openPage(world.signInUrl(id));
  await boxIn(page, 1).press('Control+Shift+B');
  await pane(page, 2).getByRole('button', { name: 'Start', exact: true }).click();
  const field = pane(page, 2).frameLocator('iframe').getByRole('textbox');
  await field.waitFor();
  await boxIn(page, 1).press('Control+`');
  const typing = pane(page, 3).locator('textarea:focus');
  await typing.waitFor({ state: 'attached' });
  await field.click();
  await page.keyboard.type('Kept');
  await expectPanes(page, 'One 0,0', '*Browser 5,0', 'Terminal 0,7');

  await drag(page, pane(page, 3).getByRole('heading'), 2, 0.5, 0.05);
  await expectPanes(page, 'One 0,0', '*Terminal 5,0', 'Browser 5,5');
  await typing.waitFor({ state: 'attached' });
  await page.keyboard.press('Control+Backslash');
  await page.keyboard.press('Control+Shift+BracketLeft');
  await expectPanes(page, '*One 0,0', 'Terminal 5,0', 'Browser 5,5');
  await runCommand(page, 'Move pane right');
  await page.keyboard.press('Control+Shift+Period');
  await expectPanes(page, '*One 0,0');
  await page.keyboard.press('Control+Shift+Period');
  await page.keyboard.press('Control+`');
  await typing.press('Control+`');
  await expectPanes(page, '*One 0,0', 'Browser 0,5');
  expect(await field.inputValue()).toBe('Kept');
});
