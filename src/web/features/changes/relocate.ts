// A file can change after a comment is written, also while its diff is not on screen.
import type { Scope } from '../../../contract/changes.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { api } from '../../hub.ts';
import { type Line, withPart } from './lines.ts';
import { type Comment, renumberQuote } from './review.ts';

async function fetchDiff(target: { id: string; scope: Scope }, before?: string, after?: string) {
  let lines: Line[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const part = await api.changes.hunks({ ...target, before, after, offset });
    lines = withPart(lines, part.text);
    offset = part.next;
  }
  return lines;
}

async function fetchFile(target: { id: string; scope: Scope }, blob: string) {
  const lines: Line[] = [];
  for (const count = LIMITS.contextLines; ;) {
    const texts = await api.changes.lines({ ...target, blob, from: lines.length + 1, count });
    for (const text of texts) {
      const number = lines.length + 1;
      lines.push({ sign: ' ', text, number, before: number, after: number });
    }
    if (texts.length < count) return lines;
  }
}

/** The comments with the line numbers of now. One whose lines cannot be found is marked outdated. */
export async function relocateComments(id: string, shownScope: Scope, comments: Comment[]) {
  const relocated: Comment[] = [];
  for (const requestedScope of new Set(comments.map((each) => each.scope ?? shownScope))) {
    const { scope, files } = await api.changes.list({ id, scope: requestedScope });
    const inScope = comments.filter((each) => (each.scope ?? shownScope) === requestedScope);
    for (const [path, inFile] of Map.groupBy(inScope, (each) => each.path)) {
      const file = files.find(
        (each) => each.added !== null && [each.path, each.oldPath].includes(path),
      );
      const { before, after } = file ?? {};
      const [diff, content] = await Promise.all([
        file ? fetchDiff({ id, scope }, before?.blob, after?.blob) : [],
        after ? fetchFile({ id, scope }, after.blob) : [],
      ]);
      for (const comment of inFile) {
        const quote = renumberQuote(comment.quote, diff, content);
        relocated.push(
          file && quote ? { ...comment, path: file.path, quote } : { ...comment, isOutdated: true },
        );
      }
    }
  }
  return relocated;
}
