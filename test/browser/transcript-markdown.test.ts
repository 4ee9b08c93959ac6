import { expect, test } from 'vitest';
import { gate, pausedText } from '../model/scripts.ts';
import { say } from '../rig/browser.ts';
import { copiedBy, faultsInBothThemes, openTranscript } from './transcript-rig.ts';

const CODE = '/* one\n   two */\nexport const total = sum("a", 12) as Money;';

const START = `## Findings

It is **slow** in \`load()\` &amp; see [the guide][guide].

- [x] measured
- [ ] mended

3. third
4. fourth

| File | Lines |
| --- | ---: |
| a.ts | 12 |

\`\`\`ts
${CODE.slice(0, 22)}`;

const REST = `${CODE.slice(22)}
\`\`\`

<img src=x onerror="document.title='owned'"> and [a trap](javascript:alert(1))

![chart](https://pictures.test/chart.png)

[guide]: https://example.com/guide
`;

const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';

test('thinking pulses, Markdown streams with a cursor, and text stays text', async () => {
  const [thought, written] = [gate(), gate()];
  const { page, log } = await openTranscript(() => [
    { thinking: pausedText('Weighing it', thought, ' up.') },
    { text: pausedText(START, written, REST) },
  ]);
  const fetched: string[] = [];
  await page.route('https://pictures.test/**', (route) => {
    fetched.push(route.request().url());
    return route.fulfill({ contentType: 'image/svg+xml', body: DOT });
  });
  await say(page, 'Why is it slow?');

  const thinking = log.getByRole('button', { name: 'Thinking…', expanded: false });
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  const pulses = (element) => element.getAnimations({ subtree: true }).length > 0;
  await expect.poll(() => thinking.evaluate(pulses)).toBe(true);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await page.getByText('Working…').waitFor();
  expect(await log.getByText('Weighing it').count()).toBe(0);
  await thinking.click();
  await log.getByText('Weighing it').waitFor();
  thought.open();
  await log.getByRole('button', { name: 'Thought', expanded: true }).waitFor();
  await log.getByText('Weighing it up.').waitFor();

  await log.locator('pre .md-cursor').waitFor();
  await log.locator('.code-comment', { hasText: 'two */' }).waitFor();
  const heading = await log.getByRole('heading', { name: 'Findings' }).elementHandle();
  expect(await log.locator('strong').innerText()).toBe('slow');
  await log.getByText('load() & see').waitFor();
  expect(await log.getByRole('listitem').getByRole('img', { name: 'Done' }).count()).toBe(1);
  expect(await log.locator('ol').getAttribute('start')).toBe('3');
  expect(await log.getByRole('cell').allInnerTexts()).toEqual(['a.ts', '12']);

  written.open();
  // The title's call counts in the turn if it finishes first.
  await log
    .getByText(/^\d+\.\ds · \$0\.\d+ · (1\.2k tokens in, 80|2\.4k tokens in, 160) out$/)
    .waitFor();
  expect(await log.locator('.md-cursor').count()).toBe(0);
  expect(await heading!.evaluate((element) => element.isConnected)).toBe(true);
  await page.getByText('Working…').waitFor({ state: 'detached' });
  await log.locator('.code-keyword', { hasText: 'export const' }).waitFor();
  expect(await log.locator('.md-code').innerText()).toMatch(/^ts\n/);
  expect(await copiedBy(page, log.getByRole('button', { name: 'Copy code' }))).toBe(CODE);
  const answer = await copiedBy(page, log.getByRole('button', { name: 'Copy answer' }));
  expect(answer.trim()).toBe((START + REST).trim());

  await log.getByText(`<img src=x onerror="document.title='owned'"> and a trap`).waitFor();
  const links = await log.getByRole('link').evaluateAll((all) => all.map((link: any) => link.href));
  expect(links).toEqual(['https://example.com/guide']);
  expect(await faultsInBothThemes(page)).toEqual([]);
  expect([fetched, await log.locator('img').count()]).toEqual([[], 0]);
  await log.getByRole('button', { name: 'Load image from pictures.test' }).click();
  await log.getByRole('img', { name: 'chart' }).waitFor();
  await expect.poll(() => fetched).toEqual(['https://pictures.test/chart.png']);
});

test('long blocks come out whole, streamed and reloaded alike', async () => {
  const numbers = Array.from({ length: 700 }, (_, index) => index + 1);
  const code = ['/*', ...numbers.map((n) => `const line${n}`), '*/', 'let end'].join('\n');
  const text = [
    numbers.map((n) => `${n}. item ${n}`).join('\n'),
    ['| n | text |', '|---|---|', ...numbers.map((n) => `| ${n} | row ${n} |`)].join('\n'),
    `\`\`\`js\n${code}\n\`\`\``,
  ].join('\n\n');
  const { page, log } = await openTranscript(() => [{ text: text.match(/[^]{1,300}/g)! }]);
  await say(page, 'List them');

  for (const reloaded of [false, true]) {
    if (reloaded) await page.reload();
    await log.getByText(/tokens in/).waitFor();
    await expect
      .poll(() => log.locator('li').allTextContents())
      .toEqual(numbers.map((n) => `item ${n}`));
    await expect.poll(() => log.locator('tbody tr').count()).toBe(700);
    await expect.poll(() => log.locator('pre').textContent()).toBe(`${code}\n`);
    const lastNumber = (list) => list.start + list.children.length - 1;
    expect(await log.locator('ol').last().evaluate(lastNumber)).toBe(700);
    // The comment's state carried across every part, so nothing inside it is a keyword.
    await expect.poll(() => log.locator('.code-keyword').allTextContents()).toEqual(['let']);
  }
  expect(await copiedBy(page, log.getByRole('button', { name: 'Copy code' }))).toBe(code);
});

test('a retry and an API error show as what they are', async () => {
  let asked = 0;
  const { page, log } = await openTranscript(() =>
    ++asked === 1
      ? { status: 529, type: 'overloaded_error', message: 'Overloaded' }
      : { status: 400, type: 'invalid_request_error', message: 'The rope is frayed' },
  );
  await say(page, 'Try');
  await log
    .getByText(/retrying/i)
    .first()
    .waitFor();
  await log.locator('.text-danger', { hasText: /Error:.*The rope is frayed/ }).waitFor();
  await log.getByText(/^Failed · /).waitFor();
  expect(await faultsInBothThemes(page)).toEqual([]);
});

test("right-to-left text is laid out so, and another session's message is Markdown", async () => {
  const answer =
    'שלום `a.b()` עולם!\n\n- ראשון\n- שני\n\n> مرحبا\n\nHEAD~1 and HEAD~2, $a*b + c*d$, **注意：**这是';
  const { world, id, log } = await openTranscript(() => answer);
  const sender = await world.api.sessions.create({ cwd: world.project });
  await world.run(['send', id, 'The **quick brown** fox'], {
    env: { ROPEWALK_SESSION: sender.id },
  });
  await log.getByRole('article').locator('strong').getByText('quick brown').waitFor();
  await log.getByText('HEAD~1 and HEAD~2, $a*b + c*d$').waitFor();
  expect(await log.getByRole('list').evaluate((list) => getComputedStyle(list).direction)).toBe(
    'rtl',
  );
  expect(
    await Array.fromAsync(await world.api.conversation.find({ id, query: 'quick brown fox' })),
  ).toEqual([[expect.any(String)]]);
});
