import { ArrowUp, GitBranch, GitPullRequest } from 'lucide-react';
import { useState } from 'react';
import type { BranchState, PullRequest, Scope } from '../../../contract/changes.ts';
import { plural } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { loadPrompts } from '../../ui/on-demand.ts';
import { toast } from '../../ui/toast.ts';
import { useCommands } from '../palette/commands.ts';
import { noteFilesChanged } from '../workspace/version.ts';
import { byState, CheckMark, describeChecks } from './checks.tsx';
import { loadDialogs } from './load-dialogs.ts';
import { useCheckPolling, usePullRequest } from './use-pull-request.ts';

function PullRequestLabel({ pullRequest }: { pullRequest: PullRequest | null | undefined }) {
  if (!pullRequest) return <span className="@max-md:sr-only">Pull request</span>;
  const { number, state, checks } = pullRequest;
  const worst = byState(checks)[0]?.[0];
  return (
    <>
      <span className="sr-only">Pull request </span>#{number}
      {state !== 'open' && <span className="font-normal text-muted">{state}</span>}
      {worst && <CheckMark state={worst.state} />}
      <span className="font-normal text-muted @max-xl:sr-only">{describeChecks(checks)}</span>
    </>
  );
}

async function confirmPush({ ahead, remote, branch }: BranchState) {
  return (await loadPrompts()).askChoice({
    title: `Push to ${branch}?`,
    description: `This sends ${plural(ahead, 'commit')} straight to the default branch on ${remote}.`,
    options: [{ answer: true, label: 'Push', variant: 'primary' }],
  });
}

interface Props {
  id: string;
  state: BranchState;
  scope: Scope;
}

export function BranchBar({ id, state, scope }: Props) {
  const { branch, commit, remote, isDefault, isPublished, ahead, behind } = state;
  const [isPushing, setPushing] = useState(false);
  const hasRemote = branch !== null && commit !== null && remote !== null;
  const canPush = hasRemote && (ahead > 0 || !isPublished) && !isPushing;
  const canPropose = hasRemote && !isDefault;
  const { value: pullRequest } = usePullRequest(id, state, canPropose && isPublished);
  useCheckPolling(pullRequest, state);

  async function push(): Promise<void> {
    if (isDefault && !(await confirmPush(state))) return;
    requireConnection();
    setPushing(true);
    await api.changes.push({ id, branch: branch ?? undefined }).finally(() => {
      setPushing(false);
      noteFilesChanged();
    });
    toast(`Pushed ${branch} to ${remote}`);
  }
  const commitSome = async () => (await loadDialogs()).showCommit({ id, scope });
  const propose = async () => (await loadDialogs()).showPullRequest({ id, state });

  const commands = [
    { id: 'changes.commit', title: 'Commit…', run: commitSome },
    ...(canPush ? [{ id: 'changes.push', title: `Push to ${remote}`, run: push }] : []),
    ...(canPropose ? [{ id: 'changes.propose', title: 'Pull request…', run: propose }] : []),
  ];
  useCommands(commands.map((command) => ({ ...command, group: 'Changes' })));

  return (
    <div className="flex shrink-0 items-center gap-1.5 border-t border-line p-1.5 pl-3 text-xs">
      <GitBranch aria-hidden size={13} className="text-muted" />
      <span className="min-w-0 flex-1 truncate text-muted">
        {branch ?? `Detached at ${commit?.slice(0, 7)}`}
        {behind > 0 && ` · ${behind} behind ${remote}`}
      </span>
      <Button size="sm" onClick={() => attempt(commitSome)}>
        Commit…
      </Button>
      {hasRemote && (
        <Button
          size="sm"
          title={`Push to ${remote}/${branch}`}
          disabled={!canPush}
          onClick={() => attempt(push)}
        >
          {isPushing ? 'Pushing…' : 'Push'}
          {ahead > 0 && (
            <span className="flex items-center font-normal text-muted">
              <ArrowUp aria-hidden size={12} /> {ahead}
            </span>
          )}
        </Button>
      )}
      {canPropose && (
        <Button size="sm" title="Pull request" onClick={() => attempt(propose)}>
          <GitPullRequest aria-hidden size={13} />
          <PullRequestLabel pullRequest={pullRequest} />
        </Button>
      )}
    </div>
  );
}
