import { expect, test } from 'vitest';
import { gate, pausedText } from '../model/scripts.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { boxOf, expectText } from './composing.ts';
import { dialog, expectState, HOSTILE, inLog } from './frame.ts';

test('side chats run beside a busy turn, lose no question, and can send one message back', async () => {
  const [turn, slow] = [gate(), gate()];
  let isRefusing = true;
  const world = await borrowRopewalk({
    async script({ prompt }) {
      if (prompt === 'work') return [{ text: pausedText('Working', turn, ' and done') }];
      const topic = /about (\w+)\?\s*$/.exec(prompt)?.[1];
      if (topic === 'slowness') await slow.opened;
      if (topic === 'failure' && isRefusing) {
        return { status: 400, type: 'invalid_request_error', message: 'Not today' };
      }
      return topic ? `On **${topic}**: ${HOSTILE}` : `Echo: ${prompt}`;
    },
  });
  const { id } = await world.api.sessions.create({ cwd: world.project, text: 'work' });
  const page = await openPage(world.signInUrl(id));
  const pane = page.locator('[data-kind=side-chat]');
  const box = pane.getByRole('textbox', { name: 'Side question' });
  const button = (name) => pane.getByRole('button', { name, exact: true });
  const tabs = pane.getByRole('list', { name: 'Side chats' }).getByRole('button');
  const answered = (topic) => pane.getByText(`On ${topic}: ${HOSTILE}`).waitFor();
  async function ask(text: string) {
    await box.and(page.locator(':focus')).fill(text);
    await page.keyboard.press('Enter');
  }

  await inLog(page, 'Working');
  await say(page, '/btw What about slowness?');
  await pane.getByText('Answering…').waitFor();
  await button('New side chat').click();
  await ask('What about knots?');
  await answered('knots');
  await ask('What about failure?');
  await button('Ask again').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  isRefusing = false;
  await button('Ask again').click();
  await answered('failure');
  slow.open();
  await tabs.first().click();
  await answered('slowness');
  await expectState(page, 'Working');

  await boxOf(page).fill('my draft');
  await button('Send to conversation…').click();
  const editor = pane.getByRole('textbox', { name: 'Text for the conversation' });
  expect(await editor.inputValue()).toContain('On **slowness**');
  expect(await accessibilityFaults(page)).toEqual([]);
  await editor.fill('!touch never');
  await box.fill('half a question');
  await page.reload();
  await expectText(box, 'half a question');
  await button('Send to conversation').click();
  turn.open();
  await inLog(page, 'Echo: !touch never');
  expect(world.model.requests.at(-1).raw).not.toContain('about knots');
  await expectText(boxOf(page), 'my draft');

  await world.killHub();
  await box.click();
  await ask('What about outages?');
  await pane.getByText('Waiting for the connection…').waitFor();
  await page.goto('about:blank');
  await world.startHub();
  await page.goto(world.signInUrl(id));
  const questions = async () =>
    (await world.api.sideChats.list({ id })).map(({ exchanges }) =>
      exchanges.map(({ question, status }) => `${question} ${status}`),
    );
  await expect.poll(questions).toEqual([
    ['What about slowness? answered', 'What about outages? answered'],
    ['What about knots? answered', 'What about failure? answered'],
  ]);

  await tabs.last().click();
  await button('Delete side chat').click();
  await dialog(page, 'Delete this side chat?').getByRole('button', { name: 'Delete' }).click();
  await expect.poll(() => tabs.allInnerTexts()).toEqual(['What about slowness?']);
  await boxOf(page).click();
  await page.keyboard.press('Control+;');
  await answered('outages');
  await pane.locator(':focus').waitFor();
});
