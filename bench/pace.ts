import { setTimeout as sleep } from 'node:timers/promises';

/** `text` in pieces of that many characters, at a steady rate. */
export async function* paced(text: string, characters: number, perSecond = 500) {
  const start = performance.now();
  for (let index = 0; index * characters < text.length; index++) {
    const early = start + (index * 1000) / perSecond - performance.now();
    if (early > 0) await sleep(early);
    yield text.slice(index * characters, (index + 1) * characters);
  }
}
