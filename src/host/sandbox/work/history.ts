// A repository's `.git` is made anew for a sandbox, so that only what is named here gets in.
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { namesIn, readText, statOf } from '../../../node/files.ts';
import { git, gitBytes } from '../../git/run.ts';
import { type Entry, fileEntry, type RawPath } from './archive.ts';
import { repositoryConfig, type Settings } from './git-config.ts';
import { gitOutput } from './git-stream.ts';

/** Below `.git`. The guest indexes it. */
export const SEED_PACK = 'objects/pack/pack-seed';

const FOLDERS = ['', '/refs', '/refs/heads', '/refs/tags'];
const OF_THE_CHECKOUT = /^(index|sharedindex\.\w+|MERGE_(HEAD|MSG|MODE))$/;
const REFS = ['refs/heads', 'refs/tags', 'refs/remotes'];

/** What the refs and the index lead to. A copy of `objects/` would bring stashes and dropped commits. */
function objectsOf(cwd: string, tips: string[]): AsyncIterable<Buffer> {
  const options = { cwd, env: { GIT_NO_REPLACE_OBJECTS: '1', GIT_NO_LAZY_FETCH: '1' } };
  const list = ['--objects', '--missing=allow-promisor', '--single-worktree', '--indexed-objects'];
  const ids = gitOutput(['rev-list', ...list, '--stdin'], {
    ...options,
    input: tips.map((tip) => `${tip}\n`).join(''),
  });
  const quickly = ['--window=0', '--compression=1', '--delta-base-offset'];
  return gitOutput(['pack-objects', '--quiet', '--stdout', ...quickly], {
    ...options,
    input: Readable.from(ids),
  });
}

/** So that what the user ignores everywhere is not committed inside. */
async function personalIgnores(cwd: string): Promise<string> {
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/ignore');
  // Not the folder's own settings, which could name any file.
  const query = ['config', '--global', '--includes', '--path', 'core.excludesFile'];
  return readText((await git(query, { cwd, accept: [1] })) || usual) ?? '';
}

const ownFile = async (path: string): Promise<Buffer | undefined> =>
  statOf(path)?.isFile() ? readFile(path) : undefined;

/** The `.git` of the checkout `cwd`, to lie at `to`. */
export async function* historyOf(cwd: string, to: RawPath, settings: Settings) {
  const ask = (...args: string[]) => git(args, { cwd, accept: [1] });
  const raw = async (...args: string[]) =>
    (await gitBytes(args, { cwd, accept: [1] })).toString('latin1');
  const [own, common, branch, listed, ignores] = await Promise.all([
    ask('rev-parse', '--absolute-git-dir'),
    ask('rev-parse', '--git-common-dir').then((path) => resolve(cwd, path)),
    raw('symbolic-ref', '--quiet', 'HEAD'),
    raw('for-each-ref', '--format=%(objectname) %(refname) %(symref)', ...REFS),
    personalIgnores(cwd),
  ]);
  const detached = branch ? '' : await ask('rev-parse', 'HEAD');
  const refs = listed.split('\n').flatMap((line) => (line ? [line.split(' ')] : []));
  const rawFile = (name: RawPath, text: string) =>
    fileEntry(`${to}/${name}`, Buffer.from(text, 'latin1'));

  for (const name of FOLDERS)
    yield { kind: 'folder', path: to + name, mode: 0o755 } satisfies Entry;
  yield rawFile('HEAD', branch ? `ref: ${branch}` : `${detached}\n`);
  yield fileEntry(`${to}/config`, repositoryConfig(settings));
  const direct = refs.flatMap(([id, name, target]) => (target ? [] : `${id} ${name}\n`));
  yield rawFile('packed-refs', direct.join(''));
  for (const [, name = '', target] of refs) if (target) yield rawFile(name, `ref: ${target}\n`);

  const excludes = (await ownFile(join(common, 'info/exclude'))) ?? '';
  yield fileEntry(`${to}/info/exclude`, `${ignores}\n${excludes.toString()}`);
  const copied = [
    ...namesIn(own).flatMap((name) => (OF_THE_CHECKOUT.test(name) ? [{ from: own, name }] : [])),
    { from: own, name: 'info/sparse-checkout' },
    { from: common, name: 'info/attributes' },
    { from: common, name: 'shallow' },
  ];
  for (const { from, name } of copied) {
    const content = await ownFile(join(from, name));
    if (content) yield fileEntry(`${to}/${name}`, content);
  }

  const merging = readText(join(own, 'MERGE_HEAD'))?.match(/^[0-9a-f]+$/gm) ?? [];
  const tips = [detached, ...merging, ...refs.map(([id]) => id ?? '')].filter(Boolean);
  const path = `${to}/${SEED_PACK}`;
  yield {
    kind: 'file',
    path: `${path}.pack`,
    mode: 0o444,
    content: objectsOf(cwd, tips),
  } satisfies Entry;
  const isPartial = settings.some(([key]) => /\.promisor$|^extensions\.partialclone$/.test(key));
  if (isPartial) yield fileEntry(`${path}.promisor`, '');
}
