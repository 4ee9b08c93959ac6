import { getErrorReason } from '../../core/format.ts';
import { isSystemError } from '../../core/system-errors.ts';
import { badRequest, forbidden, notFound } from '../../node/errors.ts';
import { errorCode, isMissing } from '../../node/files.ts';

/** For `catch`: puts what the system says about a path into a sentence. */
export const explain = (verb: 'opened' | 'saved', path: string) => (error: unknown) => {
  if (isMissing(error)) throw notFound(`${path} is gone: it was moved or deleted.`);
  if (!isSystemError(error)) throw error;
  const message = `${path} cannot be ${verb}: ${getErrorReason(error)}.`;
  const isDenied = errorCode(error) === 'EACCES' || errorCode(error) === 'EPERM';
  throw isDenied ? forbidden(message) : badRequest(message);
};
