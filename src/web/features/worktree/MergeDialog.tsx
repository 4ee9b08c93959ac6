import { type ReactNode, useState } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import type { MergePlan } from '../../../contract/worktrees.ts';
import { plural } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { toast } from '../../ui/toast.ts';
import { FileLabel } from '../changes/FileLabel.tsx';
import { Refusal, WorkDialog } from '../changes/WorkDialog.tsx';
import { isAtWorkHere } from '../sessions/actions.ts';

const MAX_FILE_ROWS = 200;
const ROW = 'flex h-7 items-center gap-2 px-2.5';

const hasWork = (plan: MergePlan) => plan.commitCount + plan.uncommittedFiles > 0;

function PlanList(props: { noun: string; total: number; children: ReactNode[] }) {
  const { noun, total, children } = props;
  if (total === 0) return null;
  const title = plural(total, noun);
  return (
    <div className="shrink-0 overflow-hidden rounded-lg border border-line">
      <p className={`${ROW} border-b border-line text-muted`}>{title}</p>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls by keyboard */}
      <ul aria-label={title} tabIndex={0} className="relative max-h-40 overflow-y-auto">
        {children}
        {total > children.length && (
          <li className={`${ROW} text-muted`}>and {total - children.length} more</li>
        )}
      </ul>
    </div>
  );
}

interface Props {
  session: Session;
  initialPlan: MergePlan;
  close: Close;
}

function MergeDialog({ session, initialPlan, close }: Props) {
  const { id } = session;
  const [plan, setPlan] = useState(initialPlan);
  const draft = useFormDraft(`merge ${id}`, { message: session.title });
  const { message } = draft.values;
  const { base, branch, commits, files, uncommittedFiles, errors } = plan;
  const mustCommit = uncommittedFiles > 0;

  async function merge(): Promise<void> {
    const commitMessage = mustCommit ? message.trim() : undefined;
    try {
      const merged = await api.worktrees.merge({ id, commitMessage, planVersion: plan.version });
      toast(`Merged ${plural(merged.commits, 'commit')} into ${merged.base}`);
    } catch (error) {
      // If there is no plan any more, `error` says why.
      setPlan(await api.worktrees.planMerge({ id }).catch(() => plan));
      throw error;
    }
  }

  const work = `${mustCommit ? `commits ${plural(uncommittedFiles, 'file')} and ` : ''}merges ${branch ?? 'the worktree'}`;
  return (
    <WorkDialog
      title={`Merge into ${base}`}
      description={
        hasWork(plan)
          ? `This ${work}. If that conflicts with ${base}, nothing is changed.`
          : `${base} has all of this worktree's commits.`
      }
      submitLabel={mustCommit ? 'Commit and merge' : 'Merge'}
      busyLabel="Merging…"
      draft={draft}
      isReady={hasWork(plan) && errors.length === 0 && (!mustCommit || /\S/.test(message))}
      submit={merge}
      close={close}
    >
      {isAtWorkHere(session) && (
        <p className="text-danger">Claude is still working, so its changes may be half done.</p>
      )}
      {mustCommit && (
        <label className="flex flex-col gap-1.5 font-medium">
          Commit message
          <input
            className={`${fieldClass} font-normal`}
            value={message}
            onFocus={({ target }) => target.select()}
            onChange={({ target }) => draft.change({ message: target.value })}
          />
        </label>
      )}
      <PlanList noun="commit" total={plan.commitCount}>
        {commits.map((commit) => (
          <li key={commit.id} className={ROW}>
            <span className="font-mono text-xs text-muted">{commit.id.slice(0, 7)}</span>
            <span title={commit.subject} className="min-w-0 flex-1 truncate">
              {commit.subject}
            </span>
            <span className="max-w-1/3 truncate text-xs text-muted">{commit.author}</span>
          </li>
        ))}
      </PlanList>
      <PlanList noun="file" total={files.length + plan.omittedFiles}>
        {files.slice(0, MAX_FILE_ROWS).map((file) => (
          <li key={file.path} className={ROW}>
            <FileLabel file={file} />
          </li>
        ))}
      </PlanList>
      {errors.map((error) => (
        <Refusal key={error} message={error} />
      ))}
    </WorkDialog>
  );
}

let isOpen = false;

/** Planning takes a moment, in which a second click must not open a second dialog. */
export async function showMerge(session: Session): Promise<void> {
  if (isOpen) return;
  requireConnection();
  isOpen = true;
  try {
    const plan = await api.worktrees.planMerge({ id: session.id });
    if (!hasWork(plan) && plan.errors.length === 0)
      return toast(`${plan.base} has all of this worktree's work`);
    await showDialog((close) => <MergeDialog session={session} initialPlan={plan} close={close} />);
  } finally {
    isOpen = false;
  }
}
