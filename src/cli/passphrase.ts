import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { LIMITS } from '../contract/limits.ts';
import { getErrorReason } from '../core/format.ts';
import { decodeUtf8 } from '../node/utf8.ts';
import { readSecret } from './io.ts';

async function readSource(path: string): Promise<Buffer> {
  if (path === '-') return Buffer.from(await readSecret('Passphrase'));
  try {
    // `end` is inclusive, so one byte past the limit is read.
    return await buffer(createReadStream(path, { end: LIMITS.passphraseBytes }));
  } catch (error) {
    throw new Error(`--passphrase-file ${path} cannot be read: ${getErrorReason(error)}.`);
  }
}

/** `-` is standard input. A byte order mark and trailing newlines are not part of the passphrase. */
export async function readPassphrase(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const content = await readSource(path);
  const createError = (reason: string) => new Error(`--passphrase-file ${path} ${reason}.`);
  if (content.length > LIMITS.passphraseBytes) {
    throw createError(`is larger than ${LIMITS.passphraseBytes} bytes`);
  }
  const passphrase = decodeUtf8(content, `--passphrase-file ${path}`).replace(/[\r\n]+$/, '');
  if (passphrase.trim() === '') throw createError('is empty');
  return passphrase;
}
