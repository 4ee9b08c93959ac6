// Text that a person wrote. A lenient decoder would turn another encoding into U+FFFD unnoticed.
import { isUtf8 } from 'node:buffer';
import { errorCode, readOptionalFile } from './files.ts';

/** Not an `ORPCError`, which the CLI would have to load. Bundles recognize it by its code. */
class EncodingError extends Error {
  readonly code = 'EILSEQ';
}

export const isEncodingError = (error: unknown): boolean => errorCode(error) === 'EILSEQ';

/** Without a byte order mark, UTF-16 passes as UTF-8 that has a null beside each ASCII character. */
const isUtf8Text = (bytes: Buffer) => isUtf8(bytes) && !bytes.subarray(0, 2).includes(0);

function findInvalidLineNumber(bytes: Buffer): number {
  if (isUtf8(bytes)) return 1;
  const lines = bytes.toString('latin1').split('\n');
  return lines.findIndex((line) => !isUtf8(Buffer.from(line, 'latin1'))) + 1;
}

/** Drops a byte order mark. Throws unless `bytes` is UTF-8; the error starts with `sourceName`. */
export function decodeUtf8(bytes: Buffer, sourceName: string, advice = 'Save it as UTF-8.') {
  if (isUtf8Text(bytes)) return new TextDecoder().decode(bytes);
  const lineNumber = findInvalidLineNumber(bytes);
  throw new EncodingError(`${sourceName} is not UTF-8 text, at line ${lineNumber}. ${advice}`);
}

/** Undefined if there is no such file. */
export function readUtf8File(path: string): string | undefined {
  const bytes = readOptionalFile(path);
  return bytes && decodeUtf8(bytes, path);
}

/** For a script or a pattern file, in which the encoding of `#` comments does not matter. */
export function assertUtf8ExceptComments(path: string): void {
  const content = readOptionalFile(path)?.toString('latin1') ?? '';
  decodeUtf8(Buffer.from(content.replace(/^[ \t]*#.*/gm, ''), 'latin1'), path);
}
