import type { ChangedFile } from '../../../contract/changed-file.ts';
import { STATUS_LETTERS } from '../../../core/changes.ts';
import { cx } from '../../ui/cx.ts';
import { splitPath } from '../folders/paths.ts';
import { countOf } from '../tools/text.ts';

const TONES = {
  added: 'text-ok',
  deleted: 'text-danger',
  modified: 'text-muted',
  renamed: 'text-muted',
};

export function LineCounts({ added, removed }: Pick<ChangedFile, 'added' | 'removed'>) {
  return (
    <span className="flex shrink-0 gap-1.5 text-xs tabular-nums">
      {Boolean(added) && <span className="text-ok">+{countOf(added ?? 0)}</span>}
      {Boolean(removed) && <span className="text-danger">−{countOf(removed ?? 0)}</span>}
    </span>
  );
}

/** For a flex row: how it changed, its name, its folder and its line counts. */
export function FileLabel({ file }: { file: ChangedFile }) {
  const { path, status } = file;
  const { parent, name } = splitPath(path);
  return (
    <>
      <span
        aria-hidden
        title={status}
        className={cx('w-3 shrink-0 font-mono text-xs', TONES[status])}
      >
        {STATUS_LETTERS[status]}
      </span>
      <span title={path} className="min-w-0 flex-1 truncate text-left">
        {name} <span className="ml-1 text-xs text-muted">{parent.slice(0, -1)}</span>
      </span>
      <span className="sr-only">{status}</span>
      <LineCounts {...file} />
    </>
  );
}
