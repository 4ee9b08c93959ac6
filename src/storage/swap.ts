// Puts files in the place of the state's own, which are kept. Between the first rename and the
// last, `paths.incoming` is there: hub and host refuse to start, and `finishSwap` can go on.

import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { readJson, replaceFile } from '../node/files.ts';
import { tryLock } from '../node/lock.ts';
import { makeStateFolder, paths } from '../node/paths.ts';

const STAGE = join(paths.cache, 'staging');
/** Laid out as a state folder. */
export const STAGED = join(STAGE, 'new');
export const SET_ASIDE = join(STAGE, 'old');
export const SCRATCH = join(STAGE, 'scratch');

interface Plan {
  names: string[];
  aside: string;
}

const remove = (path: string) => rmSync(path, { recursive: true, force: true });

/** Runs `work` with an empty stage, which is cleared away whatever happens. */
export async function staging<Result>(work: () => Promise<Result>): Promise<Result> {
  makeStateFolder();
  const release = tryLock(join(paths.private, 'restore.lock'), 0);
  if (!release) throw new Error('Another restore or repair is under way.');
  try {
    remove(STAGE);
    for (const folder of [STAGED, SET_ASIDE, SCRATCH]) {
      mkdirSync(join(folder, 'private'), { recursive: true, mode: 0o700 });
    }
    return await work();
  } finally {
    remove(STAGE);
    release();
  }
}

function moveAll(names: string[], from: string, to: string): void {
  for (const name of names.filter((each) => existsSync(join(from, each)))) {
    mkdirSync(dirname(join(to, name)), { recursive: true, mode: 0o700 });
    // Any command makes an empty `attachments` again.
    if (!name.startsWith('private/') && to === paths.home) remove(join(to, name));
    renameSync(join(from, name), join(to, name));
  }
}

/** Returns the folder that holds what was replaced; undefined if no swap was under way. */
export function finishSwap(): string | undefined {
  if (!existsSync(paths.incoming)) return undefined;
  const plan = readJson<Plan>(join(paths.incoming, 'plan.json'));
  if (!plan) throw new Error(`${paths.incoming} has lost its plan. Move it out of the way.`);
  const old = join(paths.incoming, 'old');
  if (existsSync(old)) {
    moveAll(plan.names, paths.home, old);
    mkdirSync(paths.replaced, { recursive: true, mode: 0o700 });
    renameSync(old, plan.aside);
  }
  moveAll(plan.names, join(paths.incoming, 'new'), paths.home);
  renameSync(paths.incoming, join(STAGE, 'done'));
  return plan.aside;
}

export const fileTime = (): string => new Date().toISOString().replaceAll(':', '-');

/** A closed database holds its file until its statements are collected, and Windows renames no such file. */
async function closeForGood(): Promise<void> {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  await setImmediate();
}

/** Each name is put aside, and replaced if the stage has it. */
export async function swapIn(names: string[]): Promise<string> {
  await closeForGood();
  const plan: Plan = { names, aside: join(paths.replaced, fileTime()) };
  remove(SCRATCH);
  replaceFile(join(STAGE, 'plan.json'), JSON.stringify(plan));
  renameSync(STAGE, paths.incoming);
  mkdirSync(STAGE, { mode: 0o700 });
  finishSwap();
  return plan.aside;
}
