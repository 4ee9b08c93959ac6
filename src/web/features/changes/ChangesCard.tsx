import type { Session } from '../../../contract/sessions.ts';
import { describeList, totalLines } from '../../../core/changes.ts';
import { plural } from '../../../core/format.ts';
import { attempt } from '../../ui/action.ts';
import { openPane } from '../layout/open.ts';
import { FileLabel, LineCounts } from './FileLabel.tsx';
import { useChangeList } from './use-change-list.ts';

const MOST_ROWS = 8;
const ROW = 'flex h-7 w-full items-center gap-1.5 rounded-md px-1.5 hover:bg-hover touch:h-11';

export function ChangesCard({ session }: { session: Session }) {
  const { id } = session;
  const { value: list, error } = useChangeList(session, 'session');
  if (error) return <p className="text-sm text-danger wrap-anywhere">{error}</p>;
  if (!list?.files[0]) {
    const problem = list?.scope === 'session' ? list.problem : null;
    const text = list ? (problem ?? describeList(list)) : 'Looking for changes…';
    return <p className="text-sm text-muted">{text}</p>;
  }

  const open = (path?: string) =>
    attempt(() => openPane('changes', id, { scope: 'session', path }));
  const count = plural(list.files.length + list.omitted, 'file');
  return (
    <ul className="-mx-1.5 text-sm">
      {list.files.slice(0, MOST_ROWS).map((file) => (
        <li key={file.path}>
          <button type="button" className={ROW} onClick={() => open(file.path)}>
            <FileLabel file={file} />
          </button>
        </li>
      ))}
      <li>
        <button type="button" title={describeList(list)} className={ROW} onClick={() => open()}>
          <span className="flex-1 truncate text-left text-xs text-muted">
            Review {count}
            {list.scope === 'branch' && ' on the branch'}
          </span>
          <LineCounts {...totalLines(list.files)} />
        </button>
      </li>
    </ul>
  );
}
