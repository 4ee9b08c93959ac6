import { diffLines } from 'diff';
import { type DiffLine, signedLines } from './diff-lines.ts';

/** Beyond this, comparing takes long and a diff reads no better than the two texts. */
const MOST_CHANGED_LINES = 400;

export function compare(before: string, after: string): DiffLine[] | undefined {
  const changes = diffLines(before, after, {
    maxEditLength: MOST_CHANGED_LINES,
    // An edit is a piece of a file and seldom ends with its last line's newline.
    ignoreNewlineAtEof: before.endsWith('\n') === after.endsWith('\n'),
  });
  return changes?.flatMap(({ added, removed, value }) =>
    signedLines(added ? '+' : removed ? '-' : ' ', value),
  );
}
