import { Folder, FolderPlus, GitBranch, KeyRound, type LucideIcon, Monitor } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import { api } from '../../hub.ts';
import { machineName } from '../machines/names.ts';
import { RemoteSwitch } from '../remote/RemoteSwitch.tsx';
import { isDormant } from '../sessions/abilities.ts';
import { isOwner } from '../sign-in/role.ts';
import { useRenewedAnswer } from '../usage/use-renewed-answer.ts';
import { useWorkspaceVersion } from '../workspace/watch.ts';

function Fact(props: { name: string; icon: LucideIcon; children: ReactNode }) {
  return (
    <div className="flex gap-2">
      <dt title={props.name} className="mt-0.75 text-muted">
        <props.icon aria-hidden size={14} />
        <span className="sr-only">{props.name}</span>
      </dt>
      <dd className="min-w-0 flex-1 wrap-anywhere">{props.children}</dd>
    </div>
  );
}

/** `session.branch` cannot tell a detached HEAD from a branch. */
function useBranch(session: Session): string | null {
  const { id, branch } = session;
  const canAsk = !isDormant(session);
  const ask = useCallback(
    async () => (canAsk ? api.changes.branch({ id }) : undefined),
    [id, canAsk],
  );
  const { value } = useRenewedAnswer(ask, useWorkspaceVersion(session));
  if (value === undefined) return branch;
  return value && (value.branch ?? `Detached at ${value.commit?.slice(0, 7)}`);
}

export function Environment({ session }: { session: Session }) {
  const { host, label, cwd, extraDirs, sandbox } = session;
  const branch = useBranch(session);
  return (
    <>
      <dl className="mb-3 flex flex-col gap-2">
        <Fact name="Runs on" icon={Monitor}>
          {machineName(host)}
        </Fact>
        <Fact name="Folder" icon={Folder}>
          {label}
          <span className="block text-xs text-muted">{sandbox ? 'Inside its sandbox' : cwd}</span>
        </Fact>
        {extraDirs.map((dir) => (
          <Fact key={dir} name="Extra folder" icon={FolderPlus}>
            {dir}
          </Fact>
        ))}
        <Fact name="Branch" icon={GitBranch}>
          {branch ?? <span className="text-muted">No branch</span>}
        </Fact>
        {session.account && (
          <Fact name="Account" icon={KeyRound}>
            {session.account}
          </Fact>
        )}
      </dl>
      {isOwner() && <RemoteSwitch session={session} />}
    </>
  );
}
