// Makes the repositories in a download safe to run git in. It runs outside, as an agent may control
// the guest. Nothing is deleted: what git must not use is renamed.
import { tmpdir } from 'node:os';
import { posix } from 'node:path';
import { gitBytes, parseSettings } from '../../git/run.ts';
import { bytesOf, type RawPath, toRaw } from './archive.ts';
import { repositoryConfig } from './git-config.ts';
import type { SpooledTree } from './spooled-tree.ts';

/** The files of a git directory that cannot name a program. */
const DATA_FILES = [
  /^((\w+_)?HEAD|AUTO_MERGE|MERGE_(MSG|MODE)|COMMIT_EDITMSG|description)$/,
  /^(index|sharedindex\.\w+|packed-refs|shallow|info\/(exclude|attributes|sparse-checkout))$/,
  /^(refs|logs|reftable|lfs\/objects|git-crypt\/keys)\//,
  /^objects\/([0-9a-f]{2}\/[0-9a-f]+|pack\/[\w-]+\.(pack|idx|promisor|mtimes))$/,
  // Enough for `git rebase --abort`. The todo list can hold commands.
  /^rebase-(merge|apply)\/(head-name|onto|orig-head|autostash|rebasing)$/,
];

export interface GitLayout {
  /** Each git directory, with its common directory; that differs for a linked worktree. */
  commonDirectories: Map<RawPath, RawPath>;
  /** Each working tree, with its git directory. */
  checkouts: Map<RawPath, RawPath>;
}

/** The name as a file system that ignores case, and the code points that HFS+ ignores, sees it. */
const foldName = (path: RawPath): string =>
  bytesOf(path)
    .toString()
    .normalize()
    .toLowerCase()
    .replace(/\p{Cf}/gu, '');

const isDotGit = (path: RawPath): boolean => /^\.git[. ]*$/.test(foldName(posix.basename(path)));

/** Bare repositories too, since git uses one when it is run inside it. */
function findGitDirectories(tree: SpooledTree): Set<RawPath> {
  const names = new Set(tree.entries.keys().map(foldName));
  const directories = tree.entries.values().filter(({ kind, path }) => {
    if (kind !== 'folder') return false;
    const has = (name: string) => names.has(`${foldName(path)}/${name}`);
    return isDotGit(path) || (has('head') && (has('commondir') || (has('objects') && has('refs'))));
  });
  return new Set(directories.map(({ path }) => path));
}

/** The innermost of `directories` that contains `path`. */
export function findOwner(path: RawPath, directories: { has(path: RawPath): boolean }) {
  for (let parent = posix.dirname(path); parent !== '.'; parent = posix.dirname(parent)) {
    if (directories.has(parent)) return parent;
  }
  return undefined;
}

export const isDataFile = (name: RawPath): boolean =>
  DATA_FILES.some((pattern) => pattern.test(name));

async function sanitizeConfig(original: string): Promise<string> {
  const args = ['config', '--file', '-', '--no-includes', '--list', '-z'];
  // A file that git cannot parse has no settings to keep.
  const output = await gitBytes(args, { cwd: tmpdir(), input: bytesOf(original) }).catch(() => '');
  const settings = parseSettings(output.toString());
  const format = settings.filter(([key]) => /^(core\.bare|extensions\.refstorage)$/.test(key));
  return toRaw(repositoryConfig(settings, format));
}

/** `workDirectory` is the absolute path inside the sandbox that the tree's paths are relative to. */
export async function sanitizeRepositories(tree: SpooledTree, workDirectory: RawPath) {
  const gitDirectories = findGitDirectories(tree);
  const layout: GitLayout = { commonDirectories: new Map(), checkouts: new Map() };
  const resolveLink = (file: RawPath, prefix = '') => {
    const target = tree.readText(file).replace(prefix, '').trimEnd();
    return posix.relative(workDirectory, posix.resolve(workDirectory, posix.dirname(file), target));
  };
  const formatLink = (file: RawPath, target: RawPath) =>
    `${posix.relative(`/${posix.dirname(file)}`, `/${target}`)}\n`;
  // Links between checkouts and git directories become relative, and none may leave the download.
  const replacements = new Map<RawPath, string>();
  for (const directory of gitDirectories) {
    const [link, config] = [`${directory}/commondir`, `${directory}/config`];
    const common = resolveLink(link);
    const isLinked = common !== directory && gitDirectories.has(common);
    layout.commonDirectories.set(directory, isLinked ? common : directory);
    if (isLinked) replacements.set(link, formatLink(link, common));
    else if (tree.entries.get(config)?.kind === 'file') {
      replacements.set(config, await sanitizeConfig(tree.readText(config)));
    }
  }
  for (const { kind, path } of tree.entries.values().filter((entry) => isDotGit(entry.path))) {
    const target = kind === 'folder' ? path : resolveLink(path, 'gitdir: ');
    if (kind === 'link' || !gitDirectories.has(target)) continue;
    layout.checkouts.set(posix.dirname(path), target);
    if (kind === 'folder') continue;
    replacements.set(path, `gitdir: ${formatLink(path, target)}`);
    const backLink = `${target}/gitdir`;
    if (tree.entries.get(backLink)?.kind === 'file')
      replacements.set(backLink, formatLink(backLink, path));
  }

  for (const { kind, path } of tree.entries.values().toArray()) {
    const owner = findOwner(path, gitDirectories);
    const isData =
      kind === 'file' && owner !== undefined && isDataFile(path.slice(owner.length + 1));
    if (!isDotGit(path) && (owner === undefined || isData)) continue;
    const replacement = replacements.get(path);
    if (replacement !== undefined && replacement === tree.readText(path)) continue;
    // A link that is rewritten needs no copy, and one in a working tree would be untracked.
    if (replacement === undefined || path.endsWith('/config')) tree.disable(path);
    if (replacement !== undefined) await tree.writeText(path, replacement);
  }
  return layout;
}
