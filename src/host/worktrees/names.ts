import { randomBytes, randomInt } from 'node:crypto';

const MANNERS =
  'brisk calm deft eager fair firm keen light neat plain quick quiet sound steady taut true';
const ROPEWORK =
  'bight braid cleat coil cord hawser hemp hitch knot lanyard line reef sisal splice strand twine';

function oneOf(words: string): string {
  const all = words.split(' ');
  return all[randomInt(all.length)] ?? '';
}

export const createSuffix = (): string => randomBytes(3).toString('hex');

/** An unused path beside a worktree, and so on the same file system. */
export const createStagingPath = (path: string): string => `${path}-${createSuffix()}`;

/** Such as "steady-splice-3f9a1c". Labels leave out the suffix. */
export const createWorktreeName = (): string =>
  `${oneOf(MANNERS)}-${oneOf(ROPEWORK)}-${createSuffix()}`;
