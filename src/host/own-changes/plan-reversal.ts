// Works out how to take back change sets from the files as they are now, sparing all other edits.
import { join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { formatBytes } from '../../core/format.ts';
import { getInodeId } from '../../node/files.ts';
import { createBlockTest, type Move } from '../operations/file-transaction.ts';
import {
  type CapturedFile,
  captureFiles,
  type FileVersion,
  isLeftOut,
  isSameVersion,
  listAncestors,
} from '../snapshots/file-versions.ts';
import { mergeVersions } from '../snapshots/merge-versions.ts';
import type { SnapshotStore } from '../snapshots/store.ts';
import type { ChangeSet, OwnChange, SkippedPath, Uncertainty } from './change-sets.ts';

type OverlapCause = Uncertainty | 'conflict';

const OVERLAP_REASONS: Record<OverlapCause, string> = {
  conflict: 'Other edits conflict with taking these changes back.',
  git: 'git changed it too, by a pull, merge, rebase, reset or switch.',
  'other-session': 'Another session was at work in it at the same time.',
  'outside-tool-call': 'It was written while no tool of this session ran.',
  shared: 'Someone else wrote it too during the turn.',
  preexisting: 'It existed before, where snapshots do not reach, so this may be its only copy.',
  unrecorded: 'The end of that turn was not recorded, so the author of the change is unknown.',
};

const SKIP_REASONS = {
  leftOut: `Snapshots leave out a file that is unreadable or larger than ${formatBytes(LIMITS.snapshotFileBytes)}.`,
  blocked: 'Something else is at that path now.',
};

export interface FileReversal {
  path: string;
  current: CapturedFile | null;
  /** The file without the session's changes, as far as that spares every other edit. */
  target: FileVersion | null;
  /** `target` keeps edits that are not the session's. */
  isMerged: boolean;
  /** Set where the user has to choose. `original` is the file from before the session changed it. */
  overlap?: { cause: OverlapCause; reason: string; original: FileVersion | null };
}

export interface Reversal {
  directory: string;
  store: SnapshotStore;
  files: FileReversal[];
  moves: Move[];
  directoryPermissions: [path: string, permissions: number][];
  skipped: SkippedPath[];
}

type Step = OwnChange & Pick<ChangeSet, 'kind'>;

/** `steps` are one file's changes, oldest first. */
async function reverseSteps(store: SnapshotStore, current: FileVersion | null, steps: Step[]) {
  let target = current;
  let isMerged = false;
  const causes: OverlapCause[] = [];
  for (let index = steps.length - 1; index >= 0; index--) {
    const { before, after, kind, uncertainty } = steps[index] as Step;
    if (isSameVersion(target, before)) continue;
    const isExact = isSameVersion(target, after);
    // An earlier rewind has taken back the steps from there on, with the user's choices.
    const rewoundTo = steps.findIndex((step) => isSameVersion(step.before, after));
    if (kind === 'rewind' && isExact && rewoundTo >= 0 && rewoundTo < index) {
      index = rewoundTo;
      continue;
    }
    // It stays as if it were someone else's, and the earlier steps are merged out around it.
    if (uncertainty) {
      causes.push(uncertainty);
      continue;
    }
    const merged = await mergeVersions(store, target, after, before);
    if (merged === undefined) {
      causes.unshift('conflict');
      break;
    }
    isMerged ||= !isExact;
    target = merged;
  }
  const original = steps[0]?.before ?? null;
  const cause = causes.find((each) => each !== 'outside-tool-call') ?? causes[0];
  if (!cause || isSameVersion(target, original)) return { target, isMerged };
  return { target, isMerged, overlap: { cause, reason: OVERLAP_REASONS[cause], original } };
}

/** Groups the changes by the path that each file has now, and reverses the moves. */
function collectSteps(changeSets: ChangeSet[]) {
  const stepsByPath = new Map<string, Step[]>();
  const movesByInode = new Map<string, Move>();
  let sources = new Map<string, string>();
  const toCurrentPath = (path: string) => {
    const to = sources.size > 0 && [...listAncestors(path), path].find((each) => sources.has(each));
    return to ? `${sources.get(to)}${path.slice(to.length)}` : path;
  };
  const addMoves = ({ content }: ChangeSet) => {
    if (content.moves.length === 0) return;
    for (const { from, to, inodeId } of content.moves.toReversed()) {
      movesByInode.getOrInsert(inodeId, { from: to, to: from, inodeId }).to = from;
    }
    sources = new Map(movesByInode.values().map(({ from, to }) => [to, from]));
  };
  for (const changeSet of changeSets.toReversed()) {
    const { kind, content } = changeSet;
    // A turn's paths are from after its moves, and a file transaction's from before them.
    if (kind !== 'turn') addMoves(changeSet);
    for (const change of content.changes) {
      stepsByPath.getOrInsert(toCurrentPath(change.path), []).unshift({ ...change, kind });
    }
    if (kind === 'turn') addMoves(changeSet);
  }
  return { stepsByPath, moves: [...movesByInode.values()].filter(({ from, to }) => from !== to) };
}

/** `changeSets` are all in `directory` and `store`, oldest first. Hold the store while using the result. */
export async function planReversal(
  store: SnapshotStore,
  directory: string,
  changeSets: ChangeSet[],
): Promise<Reversal> {
  const { stepsByPath, moves } = collectSteps(changeSets);
  const captured = await captureFiles(store, directory, [...stepsByPath.keys()]);
  const files: FileReversal[] = [];
  for (const path of [...stepsByPath.keys()].sort()) {
    const current = captured.get(path) ?? null;
    const reversed = await reverseSteps(store, current, stepsByPath.get(path) ?? []);
    const changesFile = reversed.overlap ?? !isSameVersion(current, reversed.target);
    if (changesFile) files.push({ path, current, ...reversed });
  }
  return {
    directory,
    store,
    files,
    moves,
    // The oldest comes last, and wins.
    directoryPermissions: [
      ...new Map(changeSets.toReversed().flatMap(({ content }) => content.directoryPermissions)),
    ],
    skipped: changeSets.flatMap(({ content }) => content.skipped),
  };
}

/** Settles each overlap by `shouldRestore`, and sets aside what cannot be written. */
export function resolveReversal(reversal: Reversal, shouldRestore: (path: string) => boolean) {
  const { directory } = reversal;
  const skipped = new Map(reversal.skipped.map(({ path, reason }) => [path, reason]));
  const overlaps: FileReversal[] = [];
  const requested = reversal.files.flatMap((file) => {
    const { path, current: before, target, overlap } = file;
    if ([before, target, overlap?.original ?? null].some(isLeftOut)) {
      skipped.set(path, SKIP_REASONS.leftOut);
      return [];
    }
    if (overlap) overlaps.push(file);
    const after = overlap && shouldRestore(path) ? overlap.original : target;
    return isSameVersion(before, after) ? [] : { path, before, after };
  });
  const isBlocked = createBlockTest(directory, requested);
  const changes = requested.filter(({ path, before }) => {
    if (before || !isBlocked(path)) return true;
    skipped.set(path, SKIP_REASONS.blocked);
    return false;
  });
  const moves = reversal.moves.filter(({ from, to, inodeId }) => {
    if (getInodeId(join(directory, from)) !== inodeId) return false;
    if (!isBlocked(to)) return true;
    skipped.set(from, `It was moved here from ${to}. ${SKIP_REASONS.blocked}`);
    return false;
  });
  return {
    changes,
    moves,
    overlaps,
    skipped: [...skipped].map(([path, reason]) => ({ path, reason })),
  };
}
