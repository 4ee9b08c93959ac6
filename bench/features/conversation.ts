// In a live session.
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { timed } from '../report.ts';
import { clickToWord, composerOf, keyToFrame, keyToWord } from '../rig.ts';
import type { Feature } from './feature.ts';
import type { Stage } from './stage.ts';

/** Has Claude ask to write a file, and leaves it waiting. */
async function ask({ api, id, fresh }: Stage, bytes: number) {
  const name = fresh();
  await api.messages.send({ id, text: `Write ${bytes} to ${name}` });
  const { session } = await api.sessions.wait({ id });
  return { name, requestId: session.pending[0].id };
}

async function clearQueue({ api, id }: Stage) {
  for (const { id: messageId } of await api.messages.queue({ id })) {
    await api.messages.cancel({ id, messageId });
  }
  await api.sessions.interrupt({ id });
  await api.sessions.wait({ id });
}

const WHILE_BUSY = { before: (stage: Stage) => ask(stage, 1), after: clearQueue };

async function paste(page: Page, text: string): Promise<number> {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await composerOf(page).fill('Pasted: ');
  return keyToFrame(page, 'Control+V', 'paste');
}

export const CONVERSATION: Feature[] = [
  {
    name: 'Approve the writing of a tenth of the text',
    // More would fill the model's context within a few rounds.
    before: (stage) => ask(stage, stage.size.bytes / 10),
    API: ({ api, id }, { requestId }) =>
      api.requests.settle({ id, requestId, answer: { type: 'allow' } }),
    CLI: ({ id }) => ['approve', id],
    // The page has no word for it but Claude's next answer, so this runs on to that.
    web: (page, _, { name }) =>
      clickToWord(page.getByRole('button', { name: 'Allow', exact: true }), `Wrote${name}`),
    after: ({ api, id }) => api.sessions.wait({ id }),
  },
  { name: 'Paste the text', web: (page, { text }) => paste(page, text) },
  {
    name: 'Queue the text',
    ...WHILE_BUSY,
    API: ({ api, id, text }) => api.messages.send({ id, text }),
    CLI: ({ id }) => ['send', id, '-'],
    async web(page, { text }) {
      await paste(page, text);
      return keyToWord(page, 'Enter', 'Pasted: ');
    },
  },
  {
    name: 'Attach a file to a message',
    ...WHILE_BUSY,
    async API({ api, id, attachment }) {
      const file = { name: 'attached.log', mediaType: 'text/plain' };
      const stored = await api.messages.upload({
        ...file,
        base64: readFileSync(attachment, 'base64'),
      });
      await api.messages.send({ id, text: 'Read it', attachmentIds: [stored.id] });
    },
    CLI: ({ id, attachment }) => ['send', id, 'Read it', '--attach', attachment],
    async web(page, { api, id, attachment }) {
      await composerOf(page).fill('Read it');
      return timed(async () => {
        await page.locator('input[type=file]').setInputFiles(attachment);
        await page.getByRole('list', { name: 'Attachments' }).getByText('attached.log').waitFor();
        await composerOf(page).press('Enter');
        for await (const update of await api.conversation.watch({ id })) {
          if (JSON.stringify(update).includes('"text":"Read it"')) return;
        }
      });
    },
  },
  {
    name: 'Stop a turn',
    before: WHILE_BUSY.before,
    API: ({ api, id }) => api.sessions.interrupt({ id }),
    CLI: ({ id }) => ['interrupt', id],
    after: ({ api, id }) => api.sessions.wait({ id }),
  },
  {
    name: 'A side question',
    API: ({ api, id }) => api.sideChats.ask({ id, text: 'Why?' }),
    CLI: ({ id }) => ['btw', id, 'Why?'],
  },
  {
    name: 'Measure the context',
    API: ({ api, id }) => api.insights.measure({ id }),
    CLI: ({ id }) => ['context', id],
  },
  { name: 'Earlier prompts', API: ({ api, id }) => api.messages.history({ sessionId: id }) },
];
