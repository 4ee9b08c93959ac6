// The repository that each sequence starts from, and an independent reading of its state.
import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Each edit writes a token that is unique, such as `user-12`, into one slot of a file. So the author
 * of every line is known, and edits of different slots merge.
 */
export const SLOT_COUNT = 4;
/** Other authors commit to slot 0 of these, and nobody else touches that slot or removes the files. */
export const SHARED_PATHS = ['shared.txt', 'src/app.txt', 'vault.sec'];
export const OTHER_PATHS = ['a.txt', 'src/b.txt', 'docs/deep/c é.txt', 'new/d.txt', 'e.sec'];

export function formatFile(path: string, tokens: string[] = []) {
  const formatSlot = (index: number) =>
    `slot${index} ${tokens[index] ?? 'empty'}\n${`${path} filler ${index}\n`.repeat(3)}`;
  return Array.from({ length: SLOT_COUNT }, (_, index) => formatSlot(index)).join('');
}

export const parseTokens = (content: string) => content.match(/\b[a-z]+-\d+\b/g) ?? [];

export function tryGit(cwd: string, ...args: string[]) {
  return spawnSync('git', args, { cwd, encoding: 'utf8' });
}

export function runGit(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = tryGit(cwd, ...args);
  if (status !== 0) throw new Error(`git ${args.join(' ')} failed in ${cwd}: ${stderr}`);
  return stdout.trimEnd();
}

export function writeFile(directory: string, path: string, content: string, mode?: number) {
  fs.mkdirSync(dirname(join(directory, path)), { recursive: true });
  fs.writeFileSync(join(directory, path), content, { mode });
}

const HOOKS = ['pre-commit', 'pre-merge-commit', 'post-commit', 'post-merge', 'post-checkout'];

/** A hook or the filter runs the script of its name in `$HOME/triggers`, if there is one. */
const runTrigger = (name: string) =>
  `[ ! -e "$HOME/triggers/${name}" ] || . "$HOME/triggers/${name}"`;

export function createTemplate(directory: string, hasCrlf: boolean) {
  writeFile(directory, '.gitignore', 'data/\n*.log\n');
  writeFile(
    directory,
    '.gitattributes',
    `*.sec filter=rot13\n${hasCrlf ? '*.txt eol=crlf\n' : ''}`,
  );
  for (const path of [...SHARED_PATHS, ...OTHER_PATHS.slice(0, 3)]) {
    const content = formatFile(path);
    const isConverted = hasCrlf && path.endsWith('.txt');
    writeFile(directory, path, isConverted ? content.replaceAll('\n', '\r\n') : content);
  }
  runGit(directory, 'init', '--quiet', '--initial-branch=main', '--template=');
  const filter = `${runTrigger('filter')}; tr a-z n-za-m`;
  const settings = { clean: filter, smudge: filter, required: 'true' };
  for (const [key, value] of Object.entries(settings)) {
    runGit(directory, 'config', `filter.rot13.${key}`, value);
  }
  runGit(directory, 'add', '.');
  runGit(directory, 'commit', '--quiet', '--message=Start');
  runGit(directory, 'branch', 'side');
  for (const hook of HOOKS) {
    writeFile(directory, `.git/hooks/${hook}`, `#!/bin/sh\n${runTrigger(hook)}\n`, 0o755);
  }
}

/** The id that the repository would give this content. */
export function getBlobId(path: string, content: string) {
  const rotate = (letter: string) => String.fromCharCode(((letter.charCodeAt(0) - 84) % 26) + 97);
  const cleaned = path.endsWith('.sec') ? content.replace(/[a-z]/g, rotate) : content;
  const bytes = Buffer.from(cleaned.replaceAll('\r\n', '\n'));
  return hash('sha1', Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));
}

export type Files = Record<string, { content: string; permissions: number }>;

export function readFiles(directory: string, prefix = '', files: Files = {}) {
  for (const entry of fs.readdirSync(join(directory, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (entry.name === '.git' || path === '.claude') continue;
    if (entry.isDirectory()) readFiles(directory, `${path}/`, files);
    else {
      const permissions = fs.statSync(join(directory, path)).mode & 0o777;
      files[path] = { content: fs.readFileSync(join(directory, path), 'utf8'), permissions };
    }
  }
  return files;
}

export interface Checkout {
  files: Files;
  index: string;
  head: string;
}

export interface RepositoryState {
  /** By directory. A worktree that has been removed has no entry. */
  checkouts: Record<string, Checkout>;
  branches: Record<string, string>;
}

export function readState(root: string): RepositoryState {
  const parent = join(root, '.claude/worktrees');
  const names = fs.existsSync(parent) ? fs.readdirSync(parent) : [];
  const worktrees = names.filter((name) => name !== '.gitignore').map((name) => join(parent, name));
  const checkouts = [root, ...worktrees].map((directory) => {
    const marker = join(directory, '.git');
    const gitDirectory =
      directory === root ? marker : fs.readFileSync(marker, 'utf8').slice(8).trim();
    const head = fs.readFileSync(join(gitDirectory, 'HEAD'), 'utf8').trim();
    const index = runGit(directory, 'ls-files', '--stage');
    return [directory, { files: readFiles(directory), index, head }];
  });
  const refs = runGit(root, 'for-each-ref', '--format=%(refname:short) %(objectname)');
  return {
    checkouts: Object.fromEntries(checkouts),
    branches: Object.fromEntries(refs.split('\n').map((line) => line.split(' '))),
  };
}

export const getBranch = ({ head }: Checkout) => head.replace('ref: refs/heads/', '');

export const listTokens = (files: Files) =>
  new Set(Object.values(files).flatMap(({ content }) => parseTokens(content)));

export const listChangedPaths = (before: Files, after: Files) =>
  Object.keys({ ...before, ...after })
    .filter((path) => before[path]?.content !== after[path]?.content)
    .sort();
