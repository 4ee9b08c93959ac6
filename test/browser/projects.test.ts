import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { startRopewalk } from '../rig/start.ts';
import {
  dialog,
  HOSTILE,
  inLog,
  menuItem,
  pickFromMenu,
  rowOf,
  runCommand,
  sidebar,
} from './frame.ts';
import { overview, threadCard, titlesIn } from './projecting.ts';

test('a project is made, paused, worked on locally, scheduled and deleted', async () => {
  const world = await startRopewalk({
    script({ prompt, from, results }) {
      // A thread never finishes by itself.
      if (from?.kind === 'brief') return new Promise(() => {});
      if (from || results[0]) return `Heard: ${prompt}`;
      return [{ tool: 'mcp__ropewalk__start_thread', input: { title: prompt, brief: prompt } }];
    },
  });
  world.write('.claude/settings.json', { permissions: { allow: ['Bash(true)'] } });
  world.write(join(world.env.CLAUDE_CONFIG_DIR, 'skills/knots/SKILL.md'), '# Knots\n');
  const scans = join(world.env.HOME, 'scans');
  world.write(join(scans, 'note.txt'), 'Scanned');
  const page = await openPage(world.signInUrl());
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const saved = () => world.api.projects.get({ project: 'Accounts' });

  await sidebar(page).getByRole('button', { name: 'New project' }).click();
  const form = dialog(page, 'New project');
  await form.getByLabel('Name').fill('Accounts');
  await form.getByLabel('Folder').fill(world.project);
  await form.getByLabel('Instructions').fill('x'.repeat(16_001));
  await form.getByText('16,001 of 16,000').waitFor();
  await form.getByLabel('Thread effort').selectOption('low');
  await form.getByLabel('Run threads in sandboxes').click();
  await button('Create project').click();
  await form.getByRole('alert').getByText('at most 16000 characters').waitFor();
  await form.getByLabel('Instructions').fill('Count in dollars.');
  await button('Create project').click();
  await page.getByRole('button', { name: /^Trust/ }).click();
  await page.getByRole('heading', { name: 'What needs doing in Accounts?' }).waitFor();
  await overview(page).getByText('No threads yet').waitFor();
  expect(await saved()).toMatchObject({ effort: 'low', instructions: 'Count in dollars.' });

  await button('Project settings').click();
  const settings = dialog(page, 'Project settings');
  await settings.getByRole('checkbox', { name: 'knots' }).check();
  await settings.getByLabel('New threads a day').fill('1');
  await settings.getByLabel('Spend cap in dollars').fill('2.5');
  await settings.getByLabel('Pause').click();
  await expect.poll(() => settings.getByLabel('Pause').isChecked()).toBe(true);
  expect(await accessibilityFaults(page)).toEqual([]);
  await button('Save').click();
  await settings.waitFor({ state: 'detached' });
  expect(await saved()).toMatchObject({ skills: ['knots'], threadsPerDay: 1, spendCapUsd: 2.5 });

  await pickFromMenu(page, /^Add$/, /^Work locally…/);
  await dialog(page, 'Allow a folder to work in').getByRole('combobox').fill(scans);
  await page.getByRole('option', { name: 'Choose scans' }).click();
  await page.getByText('Locally in scans').waitFor();
  await say(page, HOSTILE);
  const card = threadCard(page, HOSTILE);
  await card.getByText('Queued').waitFor();
  await card.getByText('You chose to work locally.').waitFor();
  expect(await page.getByText('Locally in scans').count()).toBe(0);

  await button('Resume').click();
  await page.getByText('limit of 1 new thread in 24 hours').waitFor();
  const asked = await world.model.asked(({ from }) => from?.kind === 'brief');
  expect(asked.effort).toBe('low');
  expect(asked.raw).toContain(`working directory: ${scans}`);
  await card.getByRole('button', { name: 'Stop' }).click();
  await expect.poll(() => titlesIn(page, 'idle')).toEqual([HOSTILE]);
  await button(`Resolve ${HOSTILE}`).click();
  await button('Resolved 1').click();
  await button(`Reopen ${HOSTILE}`).click();
  await expect.poll(() => titlesIn(page, 'idle')).toEqual([HOSTILE]);

  await runCommand(page, 'Scheduled tasks');
  await page.getByRole('button', { name: 'New task' }).first().click();
  await dialog(page, 'New task').getByLabel('Name').fill('Weekly');
  await dialog(page, 'New task').getByLabel('Instructions').fill('Any news?');
  await page
    .getByLabel('Each run', { exact: true })
    .selectOption('Posts into the project Accounts');
  await button('Save').click();
  await button('Run now').click();
  await rowOf(page, 'Accounts').click();
  await inLog(page, 'Heard: Any news?');

  // The Overview gives way to a session that is no project's, and comes back.
  await sidebar(page).getByRole('button', { name: 'New session' }).click();
  await overview(page).waitFor({ state: 'detached' });
  await rowOf(page, 'Accounts').click();
  await overview(page).waitFor();

  await button('Project settings').click();
  await settings.getByText(scans).waitFor();
  await button('Delete project…').click();
  await button('Delete project').click();
  await page.getByText('Deleted Accounts').waitFor();
  expect(await world.api.projects.list()).toEqual([]);

  // The conversation's row stands for its project.
  const { sessionId: id } = await world.api.projects.create({ name: 'Tax', cwd: world.project });
  const listNames = async () => (await world.api.projects.list()).map(({ name }) => name);
  await rowOf(page, 'Tax').press('F2');
  await dialog(page, 'Rename project').getByLabel('Name').fill('VAT');
  await button('Rename').click();
  await rowOf(page, 'VAT').waitFor();
  await expect.poll(listNames).toEqual(['VAT']);
  await world.api.messages.send({ id, text: '/rename Payroll' });
  expect(await listNames()).toEqual(['Payroll']);
  await expect(world.api.sessions.update({ id, title: 'x'.repeat(81) })).rejects.toThrow(
    'at most 80',
  );
  await expect(world.api.sessions.remove({ id })).rejects.toThrow('ropewalk project rm Payroll');
  await rowOf(page, 'Payroll').click({ button: 'right' });
  await menuItem(page, 'Delete').click();
  await button('Delete project').click();
  await page.getByText('Deleted Payroll').waitFor();
  expect(await world.api.projects.list()).toEqual([]);
}, 120_000);
