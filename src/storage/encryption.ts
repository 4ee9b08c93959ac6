// Passphrase encryption of a backup in the age format, so that `age --decrypt` can read it too.
import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { messageOf } from '../core/format.ts';

const AGE_SIGNATURE = 'age-encryption.org/';

export class PassphraseError extends Error {}

export async function isEncrypted(file: string): Promise<boolean> {
  return (await text(createReadStream(file, { end: AGE_SIGNATURE.length - 1 }))) === AGE_SIGNATURE;
}

/** `highWaterMark` counts chunks. */
const toWebStream = (stream: Readable) =>
  Readable.toWeb(stream, { strategy: { highWaterMark: 4 } }) as ReadableStream<Uint8Array>;

/** A transform for `pipeline`. */
export const createEncryptor = (passphrase: string) =>
  async function* encrypt(plaintext: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
    const encrypter = new (await import('age-encryption')).Encrypter();
    encrypter.setPassphrase(passphrase);
    yield* await encrypter.encrypt(toWebStream(Readable.from(plaintext)));
  };

export async function decryptFile(file: string, passphrase: string | undefined): Promise<Readable> {
  if (passphrase === undefined) {
    throw new PassphraseError('is encrypted. Give its passphrase with --passphrase-file');
  }
  const decrypter = new (await import('age-encryption')).Decrypter();
  decrypter.addPassphrase(passphrase);
  try {
    return Readable.from(await decrypter.decrypt(toWebStream(createReadStream(file))));
  } catch (error) {
    if (!messageOf(error).includes('no identity matched')) throw error;
    throw new PassphraseError('cannot be decrypted with this passphrase');
  }
}
