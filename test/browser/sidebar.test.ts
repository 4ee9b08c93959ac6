import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from '../model/scripts.ts';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { testWorld } from '../rig/start.ts';
import { writeTranscript } from '../rig/transcripts.ts';
import {
  DARK,
  dialog,
  expectState,
  finishedSession,
  HOSTILE,
  inLog,
  menuItem,
  openId,
  outline,
  PHONE,
  pickFromMenu,
  rowOf,
  runCommand,
  sidebar,
} from './frame.ts';

/** Sessions with these titles, the first the newest, in the project or in the folder given. */
async function worldWith(titles: string[], folders: Record<string, string> = {}) {
  const world = await testWorld();
  const transcripts = titles.map((title, index) =>
    writeTranscript(world, {
      title,
      turns: [[`Ask ${title}`, `Answer ${title}`]],
      at: Date.now() - (index + 1) * 3600_000,
      cwd: folders[title] && join(world.env.HOME, folders[title]),
    }),
  );
  await world.startHub();
  return { world, transcripts };
}

const shows = (page, ...rows: string[]) => expect.poll(() => outline(page)).toEqual(rows);

const heading = (page, name: string) =>
  sidebar(page).getByRole('button', { name: new RegExp(`^${name} \\d`) });

const undo = (page, text: string) =>
  page.getByRole('status').filter({ hasText: text }).getByRole('button', { name: 'Undo' }).click();

async function submit(page, title: string, text: string) {
  await dialog(page, title).getByRole('textbox').fill(text);
  await page.keyboard.press('Enter');
  await dialog(page, title).waitFor({ state: 'detached' });
}

test('pins, sections and projects are arranged by mouse and by keyboard, and last', async () => {
  const worktree = 'Shop/.claude/worktrees/calm-hopper-481516';
  const { world } = await worldWith(['A', 'B', 'C', 'D'], { C: 'Shop', D: worktree });
  const page = await openPage(world.signInUrl());
  await shows(page, '# Recent 4', 'A', 'B', 'C', 'D');
  await rowOf(page, 'D').getByText('Shop · calm-hopper').waitFor();
  await rowOf(page, 'D').getByRole('img', { name: 'Terminal' }).waitFor();

  await rowOf(page, 'B').click({ button: 'right' });
  await menuItem(page, 'Pin').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await menuItem(page, 'Pin').click();
  await shows(page, '# Pinned 1', 'B', '# Recent 3', 'A', 'C', 'D');
  await sidebar(page).getByRole('button', { name: 'Actions for A' }).click();
  await menuItem(page, 'Move to a new section…').click();
  await submit(page, 'New section', 'Now');
  await shows(page, '# Pinned 1', 'B', '# Now 1', 'A', '# Recent 2', 'C', 'D');
  await runCommand(page, 'new section');
  await dialog(page, 'New section').getByRole('textbox').fill('now');
  await page.keyboard.press('Enter');
  await page.getByText('There is a section named').waitFor();
  await submit(page, 'New section', 'Later');

  await rowOf(page, 'B').dragTo(heading(page, 'Later'));
  await shows(page, '# Pinned 1', 'B', '# Now 1', 'A', '# Later 1', 'B', '# Recent 2', 'C', 'D');
  await rowOf(page, 'B').last().click({ button: 'right' });
  await menuItem(page, 'Unpin').click();
  await shows(page, '# Now 1', 'A', '# Later 1', 'B', '# Recent 2', 'C', 'D');
  await rowOf(page, 'A').click({ button: 'right' });
  await menuItem(page, 'Pin').click();
  await shows(page, '# Pinned 1', 'A', '# Now 1', 'A', '# Later 1', 'B', '# Recent 2', 'C', 'D');
  await rowOf(page, 'A').first().dragTo(rowOf(page, 'D'));
  await shows(page, '# Now 1', 'A', '# Later 1', 'B', '# Recent 2', 'C', 'D');
  await rowOf(page, 'A').dragTo(rowOf(page, 'D'));
  await shows(page, '# Now 0', '# Later 1', 'B', '# Recent 3', 'A', 'C', 'D');
  await heading(page, 'Later').dragTo(heading(page, 'Now'));
  await shows(page, '# Later 1', 'B', '# Now 0', '# Recent 3', 'A', 'C', 'D');

  await rowOf(page, 'A').focus();
  await page.keyboard.press('Shift+F10');
  await menuItem(page, 'Move to “Now”').press('Enter');
  await shows(page, '# Later 1', 'B', '# Now 1', 'A', '# Recent 2', 'C', 'D');
  await rowOf(page, 'A').and(page.locator(':focus')).waitFor();
  await page.keyboard.press('F2');
  await submit(page, 'Rename session', HOSTILE);
  await rowOf(page, HOSTILE).and(page.locator(':focus')).waitFor();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Alt+ArrowUp');
  await shows(page, '# Now 1', HOSTILE, '# Later 1', 'B', '# Recent 2', 'C', 'D');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('F2');
  await submit(page, 'Rename section', 'Today');
  await heading(page, 'Later').press('Delete');
  await shows(page, '# Today 1', '# Recent 3', 'B', 'C', 'D');
  await undo(page, 'Removed the section');
  await shows(page, '# Today 1', '# Later 1', 'B', '# Recent 2', 'C', 'D');

  await runCommand(page, 'group by project');
  await shows(page, '# Today 1', '# Later 1', 'B', '# Shop 2', 'C', 'D');
  await heading(page, 'Shop').click();
  await page.reload();
  await shows(page, '# Today 1', '# Later 1', 'B', '# Shop 2');
  await runCommand(page, 'today expand');
  await shows(page, '# Today 1', HOSTILE, '# Later 1', 'B', '# Shop 2');

  // So small an index is rebuilt too quickly for a poll to catch the bar.
  const progress = sidebar(page).getByRole('progressbar');
  await progress.waitFor({ state: 'detached' });
  await sidebar(page).evaluate((nav: HTMLElement) => {
    const note = () => {
      const bar = nav.querySelector('[role=progressbar]');
      if (bar) nav.dataset.progress = bar.ariaLabel;
    };
    new MutationObserver(note).observe(nav, { childList: true });
  });
  await world.api.history.rebuildIndex();
  await expect.poll(() => sidebar(page).getAttribute('data-progress')).toBe('Indexing for search');
  await progress.waitFor({ state: 'detached' });
});

test('many are archived at once, and archiving, deleting and reading can be undone', async () => {
  const { world, transcripts } = await worldWith(['A', 'B', 'C', 'D', 'E']);
  const page = await openPage(world.signInUrl());
  const selection = sidebar(page).getByRole('region', { name: 'Selection' });
  await rowOf(page, 'A').click({ modifiers: ['Control'] });
  await rowOf(page, 'C').click({ modifiers: ['Shift'] });
  await sidebar(page).getByRole('checkbox', { name: 'Select B' }).uncheck();
  await selection.getByText('2 selected').waitFor();
  await page.emulateMedia(DARK);
  expect(await accessibilityFaults(page)).toEqual([]);
  await selection.getByRole('button', { name: 'Archive' }).click();
  await shows(page, '# Recent 3', 'B', 'D', 'E');
  await undo(page, 'Archived 2 sessions');
  await shows(page, '# Recent 5', 'A', 'B', 'C', 'D', 'E');

  await rowOf(page, 'C').press('Space');
  await page.keyboard.press('Shift+End');
  await runCommand(page, 'selection: archive');
  await shows(page, '# Recent 2', 'A', 'B');
  await sidebar(page).getByRole('button', { name: 'Archived', exact: true }).click();
  await shows(page, '# Archived 3', 'C', 'D', 'E');
  await rowOf(page, 'D').click();
  await page.getByRole('main').getByRole('button', { name: 'Unarchive' }).click();
  await shows(page, '# Archived 2', 'C', 'E');
  await rowOf(page, 'C').press('Control+A');
  await selection.getByRole('button', { name: 'Unarchive' }).click();
  await sidebar(page).getByText('Nothing is archived').waitFor();
  await runCommand(page, 'show all sessions');

  await pickFromMenu(page, 'More actions', 'Mark as unread');
  await expectState(page, 'Done');
  await pickFromMenu(page, 'More actions', 'Pin');
  await shows(page, '# Pinned 1', 'D', '# Recent 4', 'A', 'B', 'C', 'E');
  await rowOf(page, 'A').click();
  await rowOf(page, 'D').getByRole('img', { name: 'Unread' }).waitFor();
  await rowOf(page, 'D').click();
  await inLog(page, 'Answer D');
  await expectState(page, 'Idle');

  await pickFromMenu(page, 'More actions', 'Delete');
  await page.getByText('This session was deleted').waitFor();
  await shows(page, '# Recent 4', 'A', 'B', 'C', 'E');
  expect(existsSync(transcripts[3].path)).toBe(false);
  await page.getByRole('main').getByRole('button', { name: 'Undo' }).click();
  await inLog(page, 'Answer D');

  await rowOf(page, 'A').press('Delete');
  await rowOf(page, 'B').and(page.locator(':focus')).waitFor();
  await page.keyboard.press('Delete');
  await undo(page, 'Deleted “B”');
  await shows(page, '# Pinned 1', 'D', '# Recent 3', 'B', 'C', 'E');
  await runCommand(page, 'restore a deleted');
  await dialog(page, 'Settings').getByRole('button', { name: 'Restore A' }).click();
  await page.getByText('The trash is empty').waitFor();
  await page.keyboard.press('Escape');
  await rowOf(page, 'A').waitFor();

  await rowOf(page, 'B').press('Control+A');
  await page.keyboard.press('Delete');
  await dialog(page, 'Delete 5 sessions?').getByRole('button', { name: 'Delete' }).click();
  await undo(page, 'Deleted 5 sessions');
  await shows(page, '# Pinned 1', 'D', '# Recent 4', 'A', 'B', 'C', 'E');
});

test('those that need you are counted, filtered and visited by a key', async () => {
  const world = await borrowRopewalk({ script: callTool('Bash', { command: 'touch made' }) });
  await world.api.sessions.create({ cwd: world.project, title: 'Quiet' });
  const first = await finishedSession(world, 'go', { title: 'First' });
  const second = await finishedSession(world, 'go', { title: 'Second' });
  const page = await openPage(world.signInUrl());
  const icon = async () =>
    decodeURIComponent(await page.locator('link[rel=icon]').getAttribute('href'));
  await sidebar(page).getByRole('button', { name: 'Needs you 2' }).click();
  await shows(page, '# Waiting for you 2', 'Second', 'First');
  await expect.poll(() => page.title()).toBe('(2) Ropewalk');
  await expect.poll(icon).toContain('>2</text>');
  for (const { id } of [first, second, first]) {
    await page.keyboard.press('Alt+Shift+ArrowDown');
    expect(openId(page)).toBe(id);
  }

  await rowOf(page, 'First').hover();
  await world.json('deny', second.id);
  await rowOf(page, 'Second').getByText('Done').waitFor();
  await shows(page, '# Waiting for you 1', 'Second', 'First');
  await page.mouse.move(900, 400);
  await shows(page, '# Waiting for you 1', 'First');
  await runCommand(page, 'archive');
  await dialog(page, 'Stop and archive?').getByRole('button', { name: 'Stop and' }).click();
  await sidebar(page).getByText('Nothing needs you').waitFor();
  await expect.poll(icon).not.toContain('</text>');
  await page.keyboard.press('Alt+Shift+ArrowDown');
  await page.getByText('No session needs you').waitFor();
});

test('on a Mac, Option with an arrow stays a text key, and adding Cmd changes the session', async () => {
  const world = await borrowRopewalk();
  const older = await world.api.sessions.create({ cwd: world.project, title: 'Older' });
  const newer = await world.api.sessions.create({ cwd: world.project, title: 'Newer' });
  const userAgent = 'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)';
  const page = await openPage(world.signInUrl(newer.id), { userAgent });
  await shows(page, '# Recent 2', 'Newer', 'Older');
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('one\ntwo');
  await page.keyboard.press('Alt+ArrowDown');
  expect(openId(page)).toBe(newer.id);
  await page.keyboard.press('Alt+Meta+ArrowDown');
  expect(openId(page)).toBe(older.id);
});

test('on a phone, menus, dialogs and Undo work above the drawer', async () => {
  const { world } = await worldWith(['A', 'B', 'C']);
  const page = await openPage(world.signInUrl(), { ...PHONE, hasTouch: true });
  const pick = async (title: string, item: string) => {
    await sidebar(page).getByLabel(`Actions for ${title}`).tap();
    await menuItem(page, item).tap();
  };
  await page.getByRole('button', { name: 'Show sidebar' }).tap();
  await pick('C', 'Move to a new section…');
  await submit(page, 'New section', 'Trip');
  await pick('A', 'Select');
  await rowOf(page, 'B').tap();
  await sidebar(page).getByText('2 selected').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await sidebar(page).getByRole('button', { name: 'Archive', exact: true }).tap();
  await shows(page, '# Trip 1', 'C', '# Recent 0');
  await undo(page, 'Archived 2 sessions');
  await shows(page, '# Trip 1', 'C', '# Recent 2', 'A', 'B');
});
