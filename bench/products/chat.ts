import { type Bench, keyToWord } from '../rig.ts';
import type { Product } from './product.ts';

/** About as fast as anyone types, so the warming up gets no more time than it has in use. */
const KEYSTROKE_MS = 60;

export const answerTo = (prompt: string) => `Answer${prompt.split(' ').at(-1)}`;

/** A new session, in a page with an empty cache. */
export async function openChat({ newPage }: Bench, product: Product) {
  const page = await newPage();
  await product.visit(page);
  const composer = await product.newSession(page);
  const type = (text: string) => composer.pressSequentially(text, { delay: KEYSTROKE_MS });
  return {
    page,
    type,

    /** Returns the time from Enter to the painted answer, once the turn has ended. */
    async say(prompt: string): Promise<number> {
      await type(prompt);
      const time = await keyToWord(page, 'Enter', answerTo(prompt));
      await product.turnEnded(page);
      return time;
    },

    async close() {
      await product.endSession(page);
      await page.close();
    },
  };
}
