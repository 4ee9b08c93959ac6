import { expect, test } from 'vitest';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { startRopewalk } from '../rig/start.ts';

const call = (tool: string, input: object) => [{ tool: `mcp__ropewalk__${tool}`, input }];

/** It follows the guide to the letter, so the guide's own example is what gets installed. */
function script({ results }) {
  const said = results.at(-1)?.text;
  if (said === undefined) return call('read_mod_guide', {});
  if (said.startsWith('The draft is saved and')) return call('install_mod', { name: 'week-left' });
  if (!said.startsWith('# Making a mod')) return `Tool said: ${said}`;
  const files = Object.fromEntries(
    [...said.matchAll(/^(\S+\.json) +(\{.*)$/gm)].map(([, path, text]) => [path, text]),
  );
  files['hooks/register.tsx'] = /```tsx\n(.*?)```/s.exec(said)[1];
  return call('write_mod', { name: 'week-left', files });
}

test('a mod is made by asking, and then edited, switched and removed on the Mods page', async () => {
  const world = await startRopewalk({ script });
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const page = await openPage(world.signInUrl(id));
  page.setDefaultTimeout(60_000);
  const button = (name: string, within = page) => within.getByRole('button', { name, exact: true });

  await say(page, 'Make me a mod that shows my weekly usage above the message box');
  const request = page.getByRole('form', { name: 'Claude wants to install the mod week-left' });
  await request.getByText('Mods are not sandboxed').waitFor();
  await request.getByText("limit.kind === 'seven_day'").waitFor();
  expect((await world.api.mods.list({})).mods).toEqual([]);
  await button('Install', request).click();
  await page.getByText('This week: no reading yet').waitFor();
  await page.getByText('Tool said: week-left is installed, and loaded').first().waitFor();

  await page.getByRole('link', { name: 'Mods', exact: true }).click();
  const card = page.getByRole('listitem', { name: 'week-left' });
  await button('Source', card).click();
  await button('Edit hooks/register.tsx').click();
  const editor = page.getByRole('dialog', { name: 'Edit week-left' });
  const source = await editor.getByRole('textbox').inputValue();
  await editor.getByRole('textbox').fill(`${source}((`);
  await button('Save and reload').click();
  await editor.getByRole('alert').getByText('does not parse').waitFor();
  await editor.getByRole('textbox').fill(source.replace('This week', 'Seven days'));
  await button('Save and reload').click();
  await editor.waitFor({ state: 'detached' });
  await button('Close').click();
  await card.getByText('Written by Claude, edited').waitFor();
  await page.goBack();
  await page.getByText('Seven days: no reading yet').waitFor();

  await page.goForward();
  await card.getByRole('switch').click();
  await card.getByText('Off', { exact: true }).waitFor();
  await button('Review usage-line').click();
  const review = page.getByRole('dialog', { name: 'Install usage-line?' });
  await review.getByText('Mods are not sandboxed').waitFor();
  await button('Install', review).click();
  await review.waitFor({ state: 'detached' });
  await page.getByRole('listitem', { name: 'usage-line' }).getByText('On everywhere').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  const name = 'usage-line';
  const { hash, files } = await world.api.mods.source({ name });
  const { path, text } = files.find((file) => /\.tsx?$/.test(file.path));
  await world.api.mods.edit({ name, hash, path, text: `${text}// Edited\n` });
  expect((await world.run(['mod', 'add', `example:${name}`])).stdout).toContain('edits are lost');
  await page
    .getByRole('listitem', { name })
    .getByRole('button', { name: /^Update/ })
    .click();
  const update = page.getByRole('dialog', { name: 'Update usage-line?' });
  await update.getByText('edits are lost').waitFor();
  await button('Discard edits and update').click();
  await update.waitFor({ state: 'detached' });
  expect((await world.api.mods.source({ name })).hash).toBe(hash);

  await button('Remove…', card).click();
  await button('Remove').click();
  await card.waitFor({ state: 'detached' });
}, 180_000);
