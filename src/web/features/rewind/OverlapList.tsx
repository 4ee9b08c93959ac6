import { useState } from 'react';
import type { RewindPreview } from '../../../contract/rewinds.ts';
import { plural } from '../../../core/format.ts';
import { Button } from '../../ui/Button.tsx';

const PAGE_SIZE = 100;

const ACTIONS = { added: 'Bring back', modified: 'Restore', renamed: 'Restore', deleted: 'Delete' };

export interface OverlapSelection {
  restorePaths: string[];
  onChange: (restorePaths: string[]) => void;
}

type Props = OverlapSelection & Pick<RewindPreview, 'overlaps'>;

/** Files that others changed too. Each stays unless the user selects it. */
export function OverlapList({ overlaps, restorePaths, onChange }: Props) {
  const [shownCount, setShownCount] = useState(PAGE_SIZE);
  const selected = new Set(restorePaths);
  const isAllSelected = selected.size === overlaps.length;
  const toggle = (path: string) =>
    onChange(
      selected.has(path) ? restorePaths.filter((each) => each !== path) : [...restorePaths, path],
    );
  return (
    <fieldset className="mt-2 flex min-w-0 flex-col gap-1">
      <legend className="mb-1 font-medium">
        {plural(overlaps.length, 'file')} with edits that may not be this session's
      </legend>
      <p className="text-xs text-muted">Those edits stay, unless you select the file.</p>
      <ul className="max-h-48 overflow-y-auto rounded-lg border border-line py-1.5 text-xs leading-5">
        {overlaps.slice(0, shownCount).map(({ path, status, reason }) => (
          <li key={path} className="px-3 py-0.5">
            <label className="flex cursor-pointer items-center gap-2 max-md:min-h-11">
              <input
                type="checkbox"
                className="size-3.5 shrink-0 accent-ink"
                checked={selected.has(path)}
                onChange={() => toggle(path)}
              />
              <span className="min-w-0 wrap-anywhere">
                {ACTIONS[status]} <span className="font-mono">{path}</span>
              </span>
            </label>
            <p className="pl-5.5 text-muted">{reason}</p>
          </li>
        ))}
      </ul>
      <div className="flex gap-1">
        {overlaps.length > 1 && (
          <Button
            size="sm"
            variant="ghost"
            onClick={() => onChange(isAllSelected ? [] : overlaps.map(({ path }) => path))}
          >
            {isAllSelected ? 'Select none' : 'Select all'}
          </Button>
        )}
        {overlaps.length > shownCount && (
          <Button size="sm" variant="ghost" onClick={() => setShownCount(shownCount * 4)}>
            Show more
          </Button>
        )}
      </div>
    </fieldset>
  );
}
