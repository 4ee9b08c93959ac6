import type { Host } from '../host.ts';
import { os } from '../routes/implementer.ts';
import { masked } from './hidden-text.ts';

/**
 * These tell of what was said in the session that their input names. Long outputs, exports, the queue,
 * searches, reports and mods' drawings mask for themselves, before they cut or convert.
 */
const SPEAKING =
  /^(conversation\.(?!output|export|find)|insights\.|sideChats\.|goals\.|rewinds\.(points|list))/;

async function* eachOf(source: AsyncIterable<unknown>, mask: (value: unknown) => unknown) {
  for await (const value of source) yield mask(value);
}

/** Takes what mods have hidden out of answers as they leave the host. */
export const maskAnswers = ({ db, sessions }: Host) =>
  os.middleware(async ({ next, path }, input: unknown) => {
    const result = await next();
    const { id } = Object(input) as { id?: string };
    if (!id || !SPEAKING.test(path.join('.'))) return result;
    const { record } = sessions.get(id);
    const mask = (value: unknown) => masked(db, record, value);
    const output: unknown = result.output;
    const isStream = Symbol.asyncIterator in Object(output);
    return {
      ...result,
      output: isStream ? eachOf(output as AsyncIterable<unknown>, mask) : mask(output),
    };
  });
