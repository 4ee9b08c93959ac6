import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gate } from '../model/scripts.ts';
import { say } from '../rig/browser.ts';
import { copiedBy, faultsInBothThemes, inSteps, openTranscript } from './transcript-rig.ts';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

const line = (log, name: string | RegExp) => log.getByRole('button', { name });
const card = (log, tool: string) => log.locator(`[data-tool="${tool}"]`);
const widthOf = (image) => image.evaluate((element) => element.naturalWidth);

test('steps fold into a summary, open into cards, and follow the view mode', async () => {
  const { world, page, log } = await openTranscript(undefined, { mode: 'acceptEdits' });
  const file = world.write('src/greet.ts', 'one\ntwo\nthree\n');
  const picture = world.write('dot.png', Buffer.from(PNG, 'base64'));
  const numbers = Array.from({ length: 2000 }, (_, index) => index + 1).join('\n');
  world.write('numbers.txt', numbers);
  world.model.script = inSteps(
    [{ thinking: 'Look first.' }, { tool: 'Read', input: { file_path: file } }],
    [{ tool: 'Edit', input: { file_path: file, old_string: 'two', new_string: 'deux' } }],
    [{ tool: 'Bash', input: { command: 'cat numbers.txt', description: 'Count' } }],
    [{ tool: 'Read', input: { file_path: picture } }],
    [{ tool: 'Read', input: { file_path: join(world.project, 'missing.txt') } }],
    'All done.',
  );
  await say(page, 'Translate it');
  await log.getByText('All done.').waitFor();

  const summary = line(log, /Read 2 files, edited 1 file, ran 1 command 1 step failed$/);
  expect(await log.locator('[data-tool]').count()).toBe(0);
  await summary.click();
  await line(log, 'Failed: Read missing.txt').waitFor();

  await line(log, 'Done Edit src/greet.ts +1 −1').click();
  expect(await card(log, 'Edit').locator('del').innerText()).toMatch(/^2\s+-\s+two$/);
  expect(await card(log, 'Edit').locator('ins').innerText()).toMatch(/^2\s+\+\s+deux$/);
  const edit = JSON.parse(await copiedBy(page, line(card(log, 'Edit'), 'Copy input')));
  expect(edit).toMatchObject({ file_path: file, old_string: 'two', new_string: 'deux' });

  const bash = card(log, 'Bash');
  await line(log, 'Done Bash cat numbers.txt').click();
  await bash.getByText('Showing 4,000 of 8,892 characters').waitFor();
  expect(await bash.getByRole('definition').innerText()).toBe('Count');
  expect(await copiedBy(page, line(bash, 'Copy input'))).toBe('cat numbers.txt');
  expect(await copiedBy(page, line(bash, 'Copy output'))).toBe(numbers);
  expect(await bash.textContent()).not.toContain('\n2000');
  await line(bash, 'Show more').click();
  await expect.poll(() => bash.textContent()).toContain(numbers);
  expect(await line(bash, 'Show more').count()).toBe(0);

  await line(log, 'Done Read dot.png').click();
  await expect.poll(() => widthOf(log.locator('img[src^="blob:"]'))).toBe(1);
  expect(await faultsInBothThemes(page)).toEqual([]);

  await summary.click();
  await page.keyboard.press('Control+o');
  await line(page, 'View: Thinking').waitFor();
  await log.getByText('Look first.').waitFor();
  expect(await log.locator('[data-tool]').count()).toBe(0);
  await page.keyboard.press('Control+o');
  await page.reload();
  await expect.poll(() => log.locator('[data-tool]').count()).toBe(5);
  await line(page, 'View: Verbose').click();
  await summary.waitFor();
  await page.keyboard.press('ControlOrMeta+Shift+P');
  await page.getByRole('option', { name: /Verbose view/ }).click();
  await line(page, 'View: Verbose').waitFor();
});

test("a subagent's steps nest in its card; a wait and a denial show in every view", async () => {
  const helper = inSteps(
    [{ tool: 'Bash', input: { command: 'echo looked' } }],
    [{ tool: 'Bash', input: { command: 'touch made.txt' } }],
    'Nothing to report.',
  );
  const input = {
    description: 'Look around',
    prompt: 'Look, then report',
    run_in_background: false,
  };
  const main = inSteps([{ tool: 'Agent', input }], 'Heard back.');
  const { world, id, page, log } = await openTranscript((request) =>
    (request.kind === 'subagent' ? helper : main)(request),
  );
  await say(page, 'Delegate');

  await card(log, 'Agent').getByText('Waiting for approval: Bash').waitFor();
  expect(await faultsInBothThemes(page)).toEqual([]);
  const [request] = (await world.api.sessions.get({ id })).pending;
  const answer = { type: 'deny', reason: 'Not in this folder' } as const;
  await world.api.requests.settle({ id, requestId: request.id, answer });
  await log.getByText('Heard back.').first().waitFor();

  for (const view of ['Normal', 'Thinking', 'Verbose']) {
    const denied = log.locator('.bg-danger-wash', { hasText: 'Denied: Bash' });
    expect(await denied.innerText()).toMatch(/touch made\.txt[^]*Not in this folder/);
    await line(page, `View: ${view}`).click();
  }
  expect(await line(log, 'echo looked').count()).toBe(0);
  await line(log, 'Agent Look around 2 steps').click();
  await line(card(log, 'Agent'), 'Done Bash echo looked').waitFor();
  await card(log, 'Agent').getByText('Look, then report').first().waitFor();
  expect(await faultsInBothThemes(page)).toEqual([]);
});

test('the plan ticks off, and a question says that it waits for an answer', async () => {
  const working = gate();
  const options = ['Yes', 'No'].map((label) => ({ label, description: label }));
  const steps = inSteps(
    [{ tool: 'TaskCreate', input: { subject: 'Measure', description: 'Measure it' } }],
    [{ tool: 'TaskCreate', input: { subject: 'Mend', description: 'Mend it' } }],
    [{ tool: 'TaskUpdate', input: { taskId: '1', status: 'in_progress' } }],
    [{ tool: 'TaskUpdate', input: { taskId: '1', status: 'completed' } }],
    [
      {
        tool: 'AskUserQuestion',
        input: { questions: [{ question: 'Go on?', header: 'Next', multiSelect: false, options }] },
      },
    ],
  );
  const { page, log } = await openTranscript(async (request) => {
    if (request.results.length === 3) await working.opened;
    return steps(request);
  });
  await say(page, 'Plan it');

  const plan = page.getByRole('region', { name: 'Plan', exact: true });
  const todos = () => plan.getByRole('listitem').allTextContents();
  await expect.poll(todos).toEqual(['In progress: Measure', 'To do: Mend']);
  working.open();
  await log.getByText('Waiting for your answer').waitFor();
  await plan.getByRole('button', { name: '1 of 2 done', expanded: false }).click();
  expect(await todos()).toEqual(['Done: Measure', 'To do: Mend']);
  expect(await faultsInBothThemes(page)).toEqual([]);
});

test('a shell command, attachments, and very long text', async () => {
  const { world, id, page, log } = await openTranscript(() => 'Seen.');
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>';
  const files = await Promise.all([
    world.api.messages.upload({ name: 'dot.png', mediaType: 'image/png', base64: PNG }),
    world.api.messages.upload({ name: 'art.svg', mediaType: 'image/svg+xml', base64: btoa(svg) }),
  ]);
  await world.api.messages.send({ id, text: 'Look', attachmentIds: files.map((file) => file.id) });
  await expect.poll(() => widthOf(log.getByRole('img', { name: 'dot.png' }))).toBe(1);
  const downloading = page.waitForEvent('download');
  await line(log, 'Download art.svg').click();
  expect(readFileSync(await (await downloading).path(), 'utf8')).toBe(svg);
  expect(await log.locator('img').count()).toBe(1);
  await world.api.sessions.wait({ id });

  await world.api.messages.send({ id, text: `${'a long paste '.repeat(160_000)}the end` });
  const showAll = line(log, 'Show all 2,080,007 characters');
  await showAll.waitFor();
  expect((await log.textContent())!.length).toBeLessThan(5000);
  await showAll.click();
  await expect.poll(async () => (await log.textContent())!.includes('the end')).toBe(true);
  await line(log, 'Show less').click();
  await world.api.sessions.wait({ id });

  await say(page, String.raw`!printf '\033[31mred\033[0m alert\n'; seq 100000`);
  const shell = card(log, 'Shell');
  await shell.getByText(/^red alert\s+1\s+2/).waitFor();
  await shell.getByText(/Showing 4,000 of 588,9\d\d characters/).waitFor();
  expect(await copiedBy(page, line(shell, 'Copy output'))).toMatch(
    /^red alert\n1\n[^]*\n100000\n?$/,
  );
});
