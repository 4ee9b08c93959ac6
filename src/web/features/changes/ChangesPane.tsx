import { CircleAlert } from 'lucide-react';
import type { ChangeList, Scope } from '../../../contract/changes.ts';
import { CHANGE_SCOPES } from '../../../contract/choices.ts';
import { describeList, isPartialList } from '../../../core/changes.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { type Fresh, useFresh } from '../../ui/use-fresh.ts';
import type { ToolPaneProps } from '../layout/pane-kinds.ts';
import { isOwner } from '../sign-in/role.ts';
import { noteFilesChanged } from '../workspace/version.ts';
import { useWorkspaceVersion } from '../workspace/watch.ts';
import { BranchBar } from './BranchBar.tsx';
import { DiffList } from './DiffList.tsx';
import { ReviewBar } from './ReviewBar.tsx';
import { Toolbar } from './Toolbar.tsx';
import { useChangeList } from './use-change-list.ts';
import { useFolding } from './use-folding.ts';

const PLAIN_FOLDER_SCOPES: Scope[] = ['turn', 'session'];

/** Says where the list is not the whole of what was asked for. */
function Caveat({ list, scope }: { list: ChangeList; scope: Scope }) {
  const isPartial = list.files.length > 0 && isPartialList(list);
  const sentences = [
    list.scope !== scope && `${list.problem} This is the branch instead.`,
    isPartial && describeList(list),
  ].filter(Boolean);
  if (sentences.length === 0) return null;
  return (
    <p className="border-b border-line bg-sunken px-3 py-2 text-xs text-muted">
      {sentences.join(' ')}
    </p>
  );
}

function NoFiles({ value: list, error, scope }: Fresh<ChangeList> & { scope: Scope }) {
  if (error) {
    const button = <Button onClick={noteFilesChanged}>Try again</Button>;
    return (
      <div role="alert" className="flex-1 p-3">
        <Notice
          tone="danger"
          icon={CircleAlert}
          title="The changes cannot be shown"
          button={button}
        >
          {error}
        </Notice>
      </div>
    );
  }
  const problem = list?.scope === scope ? list.problem : null;
  return (
    <output
      data-diffs={list && ''}
      className="flex flex-1 items-center justify-center p-6 text-center text-sm text-muted"
    >
      {list ? (problem ?? describeList(list)) : 'Looking for changes…'}
    </output>
  );
}

export default function ChangesPane({ session, params, setParams }: ToolPaneProps) {
  const { id } = session;
  const scope = CHANGE_SCOPES.find((each) => each === params.scope) ?? 'session';
  const view = params.view === 'split' ? 'split' : 'unified';
  const answer = useChangeList(session, scope);
  const list = answer.value;
  const branch = useFresh(`branch ${id}`, useWorkspaceVersion(session), () =>
    api.changes.branch({ id }),
  );
  const scopes = branch.value === null ? PLAIN_FOLDER_SCOPES : CHANGE_SCOPES;
  const folding = useFolding();

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <Toolbar {...{ scope, scopes, list, view, folding, setParams }} />
      {list && <Caveat list={list} scope={scope} />}
      {list?.files[0] ? (
        <DiffList
          key={list.scope}
          {...{ list, view, folding }}
          sessionId={id}
          wanted={params.path}
          onReached={() => setParams({ path: undefined })}
        />
      ) : (
        <NoFiles {...answer} scope={scope} />
      )}
      <ReviewBar session={session} scope={scope} />
      {isOwner() && branch.value && <BranchBar id={id} state={branch.value} scope={scope} />}
    </div>
  );
}
