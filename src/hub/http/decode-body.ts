import { messageOf } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';
import { decodeUtf8 } from '../../node/utf8.ts';

/** Throws an `ORPCError`, since a body is read before any interceptor runs. */
export function decodeBody(body: Buffer): string {
  try {
    return decodeUtf8(body, 'The request body', 'Send it as UTF-8.');
  } catch (error) {
    throw badRequest(messageOf(error));
  }
}
