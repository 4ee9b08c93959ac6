// Tells a session's edits from those that the user or another session made at the same time.
import { join } from 'node:path';
import { statOf } from '../../node/files.ts';
import { isSameVersion, type VersionChange } from '../snapshots/file-versions.ts';
import type { OwnChange, Uncertainty } from './change-sets.ts';

/** In epoch milliseconds. `end` is `Infinity` while it lasts. */
export interface TimeSpan {
  start: number;
  end: number;
}

/** What a session did during one span. */
export interface Activity extends TimeSpan {
  directory: string;
  /** When tools ran that can write files. */
  toolSpans: TimeSpan[];
  /** The absolute paths that its edit tools named. */
  editedPaths: Set<string>;
  /** Those of `editedPaths` that someone else had written since `start`, before the edit. */
  sharedPaths?: Set<string>;
  /** It ran a git command that brings in others' changes and leaves no trace in the reflog. */
  hasUnloggedMerge?: boolean;
}

export interface ConcurrentActivity extends Activity {
  /** Every change in its directory during its span, by anyone. */
  changes: VersionChange[];
}

/** File times come from a coarser clock than `Date.now`, which lags it. */
const CLOCK_TOLERANCE_MS = 20;

const isOverlapping = (a: TimeSpan, b: TimeSpan): boolean => a.start <= b.end && b.start <= a.end;

export const hasToolCallDuring = ({ toolSpans }: Activity, span: TimeSpan): boolean =>
  toolSpans.some((toolSpan) => isOverlapping(toolSpan, span));

/** Whether the last write to `path` came during `activity`, while one of its tools ran or while none did. */
export function classifyLastWrite(activity: Activity, path: string) {
  const ctimeMs = statOf(path)?.ctimeMs ?? 0;
  if (ctimeMs < activity.start - CLOCK_TOLERANCE_MS) return 'earlier';
  const writeTime = { start: Math.floor(ctimeMs), end: ctimeMs + CLOCK_TOLERANCE_MS };
  if (hasToolCallDuring(activity, writeTime)) return 'during-tool';
  // So close to the start, it may be in the start snapshot already.
  return ctimeMs < activity.start ? 'earlier' : 'outside-tool';
}

type Verdict = 'own' | 'foreign' | Uncertainty;

function compareWithOther(
  own: Activity,
  change: VersionChange,
  other: Activity,
  otherChange: VersionChange,
): Verdict {
  const path = join(own.directory, change.path);
  const isEditedHere = own.editedPaths.has(path);
  if (isEditedHere !== other.editedPaths.has(path)) {
    // If the other session wrote it too, the file's times show that.
    if (isEditedHere) return 'own';
    const wasWrittenLastHere =
      classifyLastWrite(own, path) === 'during-tool' &&
      classifyLastWrite(other, path) !== 'during-tool';
    return wasWrittenLastHere ? 'other-session' : 'foreign';
  }
  const isOnlyTheirs =
    !isEditedHere &&
    !hasToolCallDuring(own, other) &&
    isSameVersion(change.before, otherChange.before);
  return isOnlyTheirs ? 'foreign' : 'other-session';
}

function judgeByFileTimes(own: Activity, change: VersionChange, isRenamed: boolean): Verdict {
  const path = join(own.directory, change.path);
  const isEdited = own.editedPaths.has(path);
  if (own.sharedPaths?.has(path)) return 'shared';
  if (own.hasUnloggedMerge && !isEdited) return 'git';
  const stats = change.after && statOf(path);
  if (!stats) return isEdited || own.toolSpans.length > 0 ? 'own' : 'outside-tool-call';
  const isOlder = (time: number) => time > 0 && time < own.start - CLOCK_TOLERANCE_MS;
  // It was moved in from where no snapshot covers it, so it may have no other copy.
  const wasMovedIn = isOlder(stats.ctimeMs) || (!change.before && isOlder(stats.birthtimeMs));
  if (wasMovedIn && !isRenamed) return 'preexisting';
  if (isOlder(stats.ctimeMs) || classifyLastWrite(own, path) === 'during-tool') return 'own';
  return isEdited ? 'shared' : 'outside-tool-call';
}

/** Drops the changes that are someone else's, and marks those that may be. */
export function attributeChanges(
  own: Activity,
  changes: OwnChange[],
  renamedPaths: Set<string>,
  concurrent: ConcurrentActivity[],
): OwnChange[] {
  const others = concurrent.map((activity) => ({
    activity,
    byPath: new Map(activity.changes.map((each) => [join(activity.directory, each.path), each])),
  }));
  return changes.flatMap((change) => {
    const verdicts = others.flatMap(({ activity, byPath }) => {
      const otherChange = byPath.get(join(own.directory, change.path));
      return otherChange ? compareWithOther(own, change, activity, otherChange) : [];
    });
    if (verdicts.includes('foreign')) return [];
    verdicts.push(judgeByFileTimes(own, change, renamedPaths.has(change.path)));
    const uncertainty =
      change.uncertainty ?? verdicts.find((each) => each !== 'own' && each !== 'foreign');
    return { ...change, uncertainty };
  });
}
