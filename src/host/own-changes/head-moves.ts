// What git brought into a working tree between two moments, read from the reflog of HEAD.
import { join } from 'node:path';
import { readText } from '../../node/files.ts';
import { ask, type Repository } from '../changes/repository.ts';
import { gitDirOf } from '../folders/repository.ts';
import { REBASE_DIRECTORIES } from '../git/head.ts';

/** Read from files, so that a directory with many submodules costs no process for each. */
export interface HeadState {
  reflogLength: number;
  lastReflogLine: string;
  mergeHead: string | undefined;
  cherryPickHead: string | undefined;
  isRebasing: boolean;
}

/** git changed the working tree by the difference between two commits. */
export interface HeadMove {
  /** Null before the first commit. */
  from: string | null;
  to: string;
  /**
   * `unverified`: it may have left the working tree alone, as a reset can. `ambiguous`: it may also
   * be the session's own doing, as when a reset discards commits or no reflog tells.
   */
  certainty: 'certain' | 'unverified' | 'ambiguous';
}

function readGitFile(directory: string, name: string): string | undefined {
  const gitDirectory = gitDirOf(directory);
  return gitDirectory && readText(join(gitDirectory, name));
}

export function readHeadState(directory: string): HeadState {
  const reflog = readGitFile(directory, 'logs/HEAD') ?? '';
  return {
    reflogLength: reflog.length,
    lastReflogLine: reflog.slice(reflog.lastIndexOf('\n', reflog.length - 2) + 1),
    mergeHead: readGitFile(directory, 'MERGE_HEAD')?.split('\n')[0],
    cherryPickHead: readGitFile(directory, 'CHERRY_PICK_HEAD')?.trim(),
    isRebasing: REBASE_DIRECTORIES.some((name) => readGitFile(directory, `${name}/onto`)),
  };
}

/** Undefined if `git gc` has expired the line at which `start` was read. */
function readReflogSince(directory: string, start: HeadState): string | undefined {
  const reflog = readGitFile(directory, 'logs/HEAD') ?? '';
  const { reflogLength, lastReflogLine } = start;
  if (reflog.endsWith(lastReflogLine, reflogLength)) return reflog.slice(reflogLength);
  const offset = reflog.lastIndexOf(lastReflogLine);
  return offset < 0 ? undefined : reflog.slice(offset + lastReflogLine.length);
}

async function findMergedChange(
  repository: Repository,
  ours: string,
  theirs: string,
): Promise<HeadMove> {
  const from = (await ask(repository, 'merge-base', ours, theirs)) || null;
  return { from, to: theirs, certainty: 'certain' };
}

/** These record changes that are made in this working tree. */
const OWN_COMMIT = /^(commit(?! \(cherry-pick\))|revert|am)\b/;
const REFLOG_LINE = /^(\w+) (\w+) [^\t\n]*\t?(.*)$/gm;
const REBASE_STEP = /^(?:rebase|pull)[^:]*\((start|finish|abort)\)/;

async function parseReflog(repository: Repository, reflog: string, start: HeadState) {
  const moves: HeadMove[] = [];
  // Consecutive moves count as one, so that commits which a rebase or a merge carries along cancel out.
  let lastMove: HeadMove | undefined;
  let { isRebasing } = start;
  for (const [, from = '', to = '', action = ''] of reflog.matchAll(REFLOG_LINE)) {
    const rebaseStep = REBASE_STEP.exec(action)?.[1];
    if (rebaseStep) isRebasing = rebaseStep === 'start';
    if (from === to || /^0+$/.test(to) || action.startsWith('Branch: renamed')) continue;
    if (OWN_COMMIT.test(action) && !isRebasing) {
      lastMove = undefined;
      if (!action.startsWith('commit (merge)')) continue;
      moves.push(await findMergedChange(repository, from, `${to}^2`));
      continue;
    }
    if (!lastMove) {
      lastMove = { from: /^0+$/.test(from) ? null : from, to, certainty: 'certain' };
      moves.push(lastMove);
    }
    lastMove.to = to;
    if (action !== '' && !action.startsWith('reset')) continue;
    const discardsCommits = (await ask(repository, 'merge-base', from, to)) !== from;
    if (lastMove.certainty !== 'ambiguous')
      lastMove.certainty = discardsCommits ? 'ambiguous' : 'unverified';
  }
  return moves;
}

/** Oldest first. `heads` are the commits at `start` and `end`, where they are known. */
export async function listHeadMoves(
  repository: Repository,
  start: HeadState,
  end: HeadState,
  heads: { from: string | null; to: string | null },
): Promise<HeadMove[]> {
  const reflog = readReflogSince(repository.top, start) ?? '';
  const moves = await parseReflog(repository, reflog, start);
  if (!reflog && heads.to && heads.to !== heads.from) {
    moves.push({ from: heads.from, to: heads.to, certainty: 'ambiguous' });
  }
  // A merge or a cherry-pick that stops at a conflict changes files, but does not move HEAD.
  if (
    start.mergeHead &&
    start.mergeHead !== end.mergeHead &&
    !reflog.includes('\tcommit (merge)')
  ) {
    const { from, to } = await findMergedChange(repository, heads.from ?? 'HEAD', start.mergeHead);
    if (from) moves.unshift({ from: to, to: from, certainty: 'certain' });
  }
  if (end.mergeHead && end.mergeHead !== start.mergeHead) {
    moves.push(await findMergedChange(repository, 'HEAD', end.mergeHead));
  }
  const picked = end.cherryPickHead !== start.cherryPickHead && end.cherryPickHead;
  if (picked) {
    const from = (await ask(repository, 'rev-parse', '--verify', '--quiet', `${picked}^`)) || null;
    moves.push({ from, to: picked, certainty: 'certain' });
  }
  return moves;
}
