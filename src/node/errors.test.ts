import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { call, os } from '@orpc/server';
import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { FolderRef } from '../contract/fields.ts';
import { messageOf } from '../core/format.ts';
import { findMissingDirectoryError, nameTheCause } from './errors.ts';

// A state directory that does not exist, so that nothing is written to the user's own log.
vi.hoisted(() => vi.stubEnv('ROPEWALK_HOME', `${import.meta.dirname}/missing`));

const MISSING_DIRECTORY = join(import.meta.dirname, 'missing');

const intercept = <Result>(next: () => Promise<Result>) => nameTheCause({ next, path: ['test'] });

test('invalid input is described in words, with the field paths as data', async () => {
  const schema = FolderRef.extend({
    spendCapUsd: z.number().positive(),
    extraDirs: z.array(z.string().min(1)),
    mode: z.enum(['plan', 'auto']),
    name: z.string().min(1, 'A task needs a name'),
  });
  const procedure = os.input(schema).handler(() => {});
  const input: any = { spendCapUsd: 0, extraDirs: ['a', ''], mode: 'wild', name: '' };
  await expect(intercept(() => call(procedure, input))).rejects.toMatchObject({
    code: 'BAD_REQUEST',
    message:
      'The directory must be given. The spend cap in dollars must be above 0. ' +
      'Item 2 of the extra directories cannot be empty. The mode must be one of plan, auto. ' +
      'A task needs a name.',
    data: { fields: ['cwd', 'spendCapUsd', 'extraDirs.1', 'mode', 'name'] },
  });
});

test('a system error is a sentence and no 500, in a call and in a stream', async () => {
  const expected = {
    code: 'BAD_REQUEST',
    message: `Cannot list ${MISSING_DIRECTORY}: it does not exist.`,
  };
  await expect(intercept(async () => readdirSync(MISSING_DIRECTORY))).rejects.toMatchObject(
    expected,
  );
  const procedure = os.handler(async function* () {
    yield readdirSync(MISSING_DIRECTORY);
  });
  const stream = await intercept(() => call(procedure, undefined));
  await expect(Array.fromAsync(stream)).rejects.toMatchObject(expected);
});

test('a failed spawn names its cause: the program, the directory or the arguments', async () => {
  const getSpawnMessage = (command: string, cwd: string, args: string[] = []) =>
    Promise.try(() => once(spawn(command, args, { cwd }), 'exit')).catch((error) =>
      messageOf(findMissingDirectoryError(error, cwd) ?? error),
    );
  expect(await getSpawnMessage('no-such-program', '.')).toMatch(
    /^Cannot run no-such.*not installed/,
  );
  expect(await getSpawnMessage('git', MISSING_DIRECTORY)).toContain('missing does not exist');
  expect(await getSpawnMessage('git', '.', ['x'.repeat(3_000_000)])).toContain('longer than');
});
