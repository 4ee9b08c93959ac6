import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { badRequest } from '../../node/errors.ts';
import { truePath } from '../../node/paths.ts';
import { type GitOptions, git, gitBytes, settingsIn } from '../git/run.ts';
import { createInspectionEnvironment } from './git-config.ts';

export type RunGit = (args: string[], options?: Omit<GitOptions, 'cwd'>) => Promise<Buffer>;

export interface Repository {
  top: string;
  /** The session's folder from the top, with a slash at its end; empty at the top. */
  prefix: string;
  gitDir: string;
  objects: string;
  config: Map<string, string>;
  /** Runs git at the top, so that it starts no program that the configuration names. */
  look: RunGit;
}

const PLACES = ['--show-toplevel', '--show-prefix', '--absolute-git-dir', '--git-path', 'objects'];

/** Undefined for a plain folder. */
export async function findRepository(cwd: string): Promise<Repository | undefined> {
  const [places, listed] = await Promise.all([
    git(['rev-parse', ...PLACES], { cwd, env: { LC_ALL: 'C' } }).catch((error: Error) => {
      if (!error.message.includes('not a git repository')) throw error;
    }),
    settingsIn(cwd),
  ]);
  if (!places) return undefined;
  const [top = '', prefix = '', gitDir = '', objects = ''] = places.split('\n');
  const config = new Map(listed);
  const inspectionEnv = createInspectionEnvironment(config);
  return {
    top,
    prefix,
    gitDir,
    objects: resolve(cwd, objects),
    config,
    look: (args, options) =>
      gitBytes(args, { ...options, cwd: top, env: { ...inspectionEnv, ...options?.env } }),
  };
}

/** The checkout whose top is `directory`, never one around it. */
export async function findRepositoryAt(directory: string): Promise<Repository | undefined> {
  if (!existsSync(join(directory, '.git'))) return undefined;
  const repository = await findRepository(directory);
  // An invalid `.git` makes git find the parent, and `core.worktree` can point anywhere.
  return repository && truePath(repository.top) === truePath(directory) ? repository : undefined;
}

export async function requireRepository(cwd: string): Promise<Repository> {
  const repository = await findRepository(cwd);
  if (!repository) throw badRequest(`${cwd} is not in a git repository.`);
  return repository;
}

/** git's answer as text; empty where it says no by exiting with 1. */
export async function ask({ look }: Repository, ...args: string[]): Promise<string> {
  return (await look(args, { accept: [1] })).toString().trimEnd();
}
