import { useCallback } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import type { Worktree } from '../../../contract/worktrees.ts';
import { plural } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useRenewedAnswer } from '../usage/use-renewed-answer.ts';
import { useWorkspaceVersion } from '../workspace/watch.ts';
import { mergeBack, removeWorktree } from './actions.ts';
import { hasWorkToMerge, NO_WORKTREE, REMOVED } from './standing.ts';

function Facts({ worktree }: { worktree: Worktree }) {
  const { branch, base, uncommittedFiles, commitsToMerge } = worktree;
  const facts = Object.entries({
    Branch: branch ?? 'None (detached)',
    Base: base ?? 'None',
    Uncommitted: uncommittedFiles > 0 ? plural(uncommittedFiles, 'file') : 'Nothing',
    Unmerged: commitsToMerge > 0 ? plural(commitsToMerge, 'commit') : 'Nothing',
  });
  return (
    <dl className="flex flex-col leading-5">
      {facts.map(([name, fact]) => (
        <div key={name} className="flex justify-between gap-3">
          <dt className="text-muted">{name}</dt>
          <dd title={fact} className="truncate">
            {fact}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function WorktreeCard({ session }: { session: Session }) {
  const { id } = session;
  const ask = useCallback(() => api.worktrees.get({ id }), [id]);
  const { value: worktree, error, reload } = useRenewedAnswer(ask, useWorkspaceVersion(session));
  const act = (run: (session: Session) => Promise<void>) => () =>
    attempt(() => run(session).finally(reload));

  if (!worktree || worktree.removed) {
    const lack = worktree === undefined ? 'Loading…' : worktree ? REMOVED : NO_WORKTREE;
    return (
      <div className="text-xs text-muted">
        {error === undefined ? <p>{lack}</p> : <Failure>{error}</Failure>}
        {worktree?.retainedDirectory && (
          <p className="mt-1.5 wrap-anywhere">
            Its ignored files are kept in <code>{worktree.retainedDirectory}</code>
          </p>
        )}
      </div>
    );
  }
  return (
    <div className="flex flex-col gap-2.5 text-xs">
      <Facts worktree={worktree} />
      {session.readOnly === null && (
        <div className="flex gap-2">
          <Button
            size="sm"
            disabled={worktree.base === null || !hasWorkToMerge(worktree)}
            onClick={act(mergeBack)}
          >
            Merge back…
          </Button>
          <Button size="sm" variant="ghost" onClick={act(removeWorktree)}>
            Remove…
          </Button>
        </div>
      )}
    </div>
  );
}
