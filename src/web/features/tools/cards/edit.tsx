import type { ReactNode } from 'react';
import type { Card, InputView } from '../card.ts';
import { HunksDiff, TextDiff } from '../Diff.tsx';

const activity = { done: 'edited', doing: 'editing', noun: 'file', byPath: true };

function inFile(path: string, fields: string[], diff: ReactNode): InputView {
  const node = (
    <>
      <p className="wrap-anywhere text-muted">{path}</p>
      {diff}
    </>
  );
  return { fields: ['file_path', ...fields], node };
}

export default [
  {
    names: ['Edit'],
    activity,
    summary: 'path',
    view({ file_path: path, old_string: before, new_string: after, replace_all: all }, hunks) {
      if (typeof path !== 'string' || typeof before !== 'string' || typeof after !== 'string') {
        return undefined;
      }
      return inFile(
        path,
        // Claude Code adds `replace_all: false` by itself.
        ['old_string', 'new_string', ...(all === false ? ['replace_all'] : [])],
        hunks?.length ? <HunksDiff hunks={hunks} /> : <TextDiff before={before} after={after} />,
      );
    },
  },
  {
    names: ['Write'],
    activity,
    summary: 'path',
    view({ file_path: path, content }, hunks) {
      if (typeof path !== 'string' || typeof content !== 'string') return undefined;
      return inFile(
        path,
        content === '' ? [] : ['content'],
        hunks?.length ? <HunksDiff hunks={hunks} /> : <TextDiff before="" after={content} />,
      );
    },
  },
  { names: ['MultiEdit', 'NotebookEdit'], activity, summary: 'path' },
] satisfies Card[];
