import { useState } from 'react';
import type { ChangedFile } from '../../../contract/changed-file.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { countOf } from '../tools/text.ts';

const PAGE_SIZE = 200;

const STATUS_LABELS = {
  added: 'Brought back',
  modified: 'Restored',
  deleted: 'Deleted',
  renamed: 'Moved back',
};

function FileRow({ file, isMerged }: { file: ChangedFile; isMerged: boolean }) {
  const { path, oldPath, status, added, removed } = file;
  return (
    <li className="flex items-baseline gap-2 px-3 py-0.5">
      <span className={cx('w-20 shrink-0', status === 'deleted' ? 'text-danger' : 'text-muted')}>
        {STATUS_LABELS[status]}
      </span>{' '}
      <span className="min-w-0 flex-1 font-mono wrap-anywhere">
        {oldPath === undefined ? path : `${oldPath} → ${path}`}
      </span>{' '}
      <span className="flex shrink-0 gap-1.5 font-mono">
        {isMerged && <span className="font-sans text-muted">keeps other edits</span>}
        {added === null && <span className="text-muted">binary</span>}
        {added ? <span className="text-ok">+{added}</span> : null}
        {removed ? <span className="text-danger">−{removed}</span> : null}
      </span>
    </li>
  );
}

/** What a rewind would do to each file. */
export function FileList({
  files,
  mergedPaths,
}: {
  files: ChangedFile[];
  mergedPaths: Set<string>;
}) {
  const [shownCount, setShownCount] = useState(PAGE_SIZE);
  return (
    <div
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
      tabIndex={0}
      className="max-h-48 overflow-y-auto rounded-lg border border-line py-1.5 text-xs leading-5"
    >
      <ul aria-label="Files that will change">
        {files.slice(0, shownCount).map((file) => (
          <FileRow key={file.path} file={file} isMerged={mergedPaths.has(file.path)} />
        ))}
      </ul>
      {files.length > shownCount && (
        <Button
          size="sm"
          variant="ghost"
          className="ml-1"
          onClick={() => setShownCount(shownCount * 4)}
        >
          Show more of the {countOf(files.length)} files
        </Button>
      )}
    </div>
  );
}
