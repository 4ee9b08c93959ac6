import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { ORPCError, ValidationError } from '@orpc/server';
import type { FolderTrust } from '../contract/folders.ts';
import { messageOf } from '../core/format.ts';
import { isCorrectableError, isSystemError } from '../core/system-errors.ts';
import {
  describeDataIssues,
  describeInputIssues,
  getIssuePath,
} from '../core/validation-errors.ts';
import { DiskFull, isDiskFull } from './disk.ts';
import { errorCode } from './files.ts';
import { log } from './log.ts';
import { paths } from './paths.ts';
import { isEncodingError } from './utf8.ts';

const MAX_REPORTED_FIELDS = 100;

export const badRequest = (message: string) => new ORPCError('BAD_REQUEST', { message });
export const notFound = (message: string) => new ORPCError('NOT_FOUND', { message });
export const conflict = (message: string) => new ORPCError('CONFLICT', { message });
export const forbidden = (message: string) => new ORPCError('FORBIDDEN', { message });
/** Clients try again after this one. */
export const unavailable = (message: string, data?: string) =>
  new ORPCError('SERVICE_UNAVAILABLE', { message, data });
export const isUnavailable = (error: unknown) =>
  error instanceof ORPCError && error.code === 'SERVICE_UNAVAILABLE';

/** `data` names the outermost missing directory, for which clients offer `folders.relocate`. */
export function createMissingDirectoryError(path: string) {
  const findOutermost = (each: string): string =>
    dirname(each) === each || existsSync(dirname(each)) ? each : findOutermost(dirname(each));
  const data = { missingDirectory: findOutermost(path) };
  return new ORPCError('BAD_REQUEST', { message: `The folder ${path} does not exist.`, data });
}

/** spawn reports a missing `cwd` as ENOENT of the program. */
export const findMissingDirectoryError = (spawnError: unknown, cwd: string) =>
  errorCode(spawnError) === 'ENOENT' && !existsSync(cwd)
    ? createMissingDirectoryError(cwd)
    : undefined;

export function untrustedFolder(data: FolderTrust) {
  const kinds = new Set(data.findings.filter((each) => each.isNew).map((each) => each.kind));
  const message = `${data.cwd} needs your trust, as it brings: ${[...kinds].join('; ')}.`;
  return new ORPCError('UNTRUSTED_FOLDER', { message, data });
}

/** Clients answer this one by offering to replace what has the name. */
export const nameTaken = (what: string, name: string) =>
  new ORPCError('CONFLICT', {
    message: `There is a ${what} named "${name}" already.`,
    data: 'taken',
  });

/** The one whose id starts with `prefix`. `several` names them, and `none` says that there is none. */
export function oneByPrefix<Each extends { id: string }>(
  all: Each[],
  prefix: string,
  { several, none }: { several: string; none: string },
): Each {
  const [found, another] = all.filter(({ id }) => id.startsWith(prefix));
  if (!found) throw notFound(none);
  if (another) throw badRequest(`Several ${several} have an id that starts with "${prefix}".`);
  return found;
}

function noRoom(error: unknown) {
  const { path } = error as NodeJS.ErrnoException;
  const { message } =
    error instanceof DiskFull ? error : new DiskFull(path ? dirname(path) : paths.home);
  return new ORPCError('INSUFFICIENT_STORAGE', { message });
}

function createValidationError({ issues }: ValidationError) {
  const fields = issues.slice(0, MAX_REPORTED_FIELDS).map((issue) => getIssuePath(issue).join('.'));
  return new ORPCError('BAD_REQUEST', { message: describeInputIssues(issues), data: { fields } });
}

function toRpcError(error: unknown, procedurePath: readonly string[]): unknown {
  const logError = (detail: unknown) => log(`${procedurePath.join('.')} failed:`, detail);
  if (error instanceof ORPCError) {
    if (!(error.cause instanceof ValidationError)) return error;
    if (error.code === 'BAD_REQUEST') return createValidationError(error.cause);
    const message = `The response is invalid: ${describeDataIssues(error.cause.issues)}.`;
    logError(message);
    return new ORPCError('INTERNAL_SERVER_ERROR', { message });
  }
  if (isDiskFull(error)) return noRoom(error);
  if (isEncodingError(error)) return badRequest(messageOf(error));
  if (!(error instanceof Error && error.name === 'AbortError')) logError(error);
  const code = isCorrectableError(error) ? 'BAD_REQUEST' : 'INTERNAL_SERVER_ERROR';
  return new ORPCError(code, { message: messageOf(error) });
}

const isAsyncIterator = (value: unknown): value is AsyncIterator<unknown> =>
  value instanceof Object && Symbol.asyncIterator in value && 'next' in value;

/** An interceptor. Left alone, oRPC says only "Input validation failed" or "Internal error". */
export async function nameTheCause<Result>(call: {
  next: () => Promise<Result>;
  path: readonly string[];
}): Promise<Result> {
  let output: Result;
  try {
    output = await call.next();
  } catch (error) {
    throw toRpcError(error, call.path);
  }
  if (isAsyncIterator(output)) {
    // A stream's handler runs, and fails, only when an event is pulled.
    const getNext = output.next.bind(output);
    output.next = () =>
      getNext().catch((error: unknown) => {
        throw isSystemError(error) ? toRpcError(error, call.path) : error;
      });
  }
  return output;
}
