import type { BranchState } from '../../contract/changes.ts';
import { currentBranch, resolveRevision } from '../git/head.ts';
import { ask, type Repository } from './repository.ts';

const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop'];

export async function checkedOut({ top }: Repository) {
  const [branch, commit] = await Promise.all([currentBranch(top), resolveRevision(top, 'HEAD')]);
  return { branch, commit };
}

function remotesOf({ config }: Repository): string[] {
  return [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
}

/** In git's own order of preference. */
function pushRemote(repository: Repository, branch: string | null): string | null {
  const remotes = remotesOf(repository);
  const keys = [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`];
  const wanted = [...keys.map((key) => repository.config.get(key)), 'origin', remotes[0]];
  return wanted.find((name) => name !== undefined && remotes.includes(name)) ?? null;
}

/** The branch that others are merged into, with its refs here and on each remote. */
async function defaultBranch(repository: Repository) {
  const places = [...remotesOf(repository).map((name) => `refs/remotes/${name}/`), 'refs/heads/'];
  const inPlaces = (name: string) => places.map((place) => place + name);
  const existing = async (refs: string[]) =>
    (await ask(repository, 'for-each-ref', '--format=%(refname) %(symref)', ...refs))
      .split('\n')
      .map((line) => line.split(' '))
      .filter(([ref = '']) => refs.includes(ref));

  const found = await existing(['HEAD', ...USUAL_DEFAULTS].flatMap(inPlaces));
  const [link, target] = found.find(([ref, symref]) => symref && ref?.endsWith('/HEAD')) ?? [];
  const name = link
    ? target?.slice(link.length - 'HEAD'.length)
    : USUAL_DEFAULTS.find((usual) => found.some(([ref = '']) => inPlaces(usual).includes(ref)));
  if (!name) return undefined;
  const known = USUAL_DEFAULTS.includes(name) ? found : await existing(inPlaces(name));
  return { name, refs: inPlaces(name).filter((ref) => known.some(([each]) => each === ref)) };
}

export interface Base {
  /** A commit, or the empty tree. */
  treeish: string;
  since: string;
}

export async function lastCommit(repository: Repository): Promise<Base> {
  const commit = await resolveRevision(repository.top, 'HEAD');
  if (commit) return { treeish: commit, since: 'the last commit' };
  const treeish = await ask(repository, 'hash-object', '-t', 'tree', '--stdin');
  return { treeish, since: 'the repository was made' };
}

/** Where the branch left the default one. On that one itself, what was last pushed. */
export async function branchPoint(repository: Repository): Promise<Base> {
  const [head, main] = await Promise.all([checkedOut(repository), defaultBranch(repository)]);
  const refs = main?.refs.filter((ref) => ref !== `refs/heads/${head.branch}`) ?? [];
  const treeish =
    head.commit && refs.length > 0 && (await ask(repository, 'merge-base', head.commit, ...refs));
  if (!main || !treeish) return lastCommit(repository);
  const isOnMain = head.branch === main.name;
  return { treeish, since: isOnMain ? `${main.name} was last pushed` : `it left ${main.name}` };
}

export async function branchState(repository: Repository): Promise<BranchState> {
  const [head, main] = await Promise.all([checkedOut(repository), defaultBranch(repository)]);
  const remote = pushRemote(repository, head.branch);
  const isDefault = head.branch !== null && head.branch === main?.name;
  const state = {
    ...head,
    remote,
    isDefault,
    subject: '',
    isPublished: false,
    ahead: 0,
    behind: 0,
  };
  if (!head.commit) return state;

  const count = async (...range: string[]) =>
    Number(await ask(repository, 'rev-list', '--count', ...range, '--'));
  const [subject, pushed] = await Promise.all([
    // `log` would check signatures, with the program that the configuration names.
    ask(repository, 'rev-list', '--max-count=1', '--format=%s', head.commit, '--'),
    resolveRevision(repository.top, `refs/remotes/${remote}/${head.branch}`),
  ]);
  const [ahead, behind] = await Promise.all([
    remote ? count(head.commit, '--not', pushed || '--remotes') : 0,
    pushed ? count(pushed, '--not', head.commit) : 0,
  ]);
  return { ...state, subject: subject.split('\n')[1] ?? '', isPublished: !!pushed, ahead, behind };
}
