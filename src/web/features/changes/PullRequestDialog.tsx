import { useState } from 'react';
import type { BranchState, PullRequest } from '../../../contract/changes.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import type { Close } from '../../ui/dialogs.ts';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { toast } from '../../ui/toast.ts';
import { byState, CheckMark, describeChecks } from './checks.tsx';
import { askGitHubAgain, isOpen, usePullRequest } from './use-pull-request.ts';
import { Refusal, useDraft, WorkDialog } from './WorkDialog.tsx';

export interface PullRequestProps {
  id: string;
  state: BranchState;
}

const LINK = { target: '_blank', rel: 'noreferrer', className: 'underline underline-offset-2' };

function Checks({ pullRequest: { url, state, checks } }: { pullRequest: PullRequest }) {
  return (
    <div className="flex flex-col gap-3">
      <p className="text-muted first-letter:uppercase">
        {state} · {checks[0] ? describeChecks(checks) : 'no checks reported'} ·{' '}
        <a href={url} {...LINK}>
          Open on GitHub
        </a>
      </p>
      {checks[0] && (
        <ul aria-label="Checks" className="divide-y divide-line rounded-lg border border-line">
          {byState(checks)
            .flat()
            .map((check, index) => (
              <li key={index} className="flex items-center gap-2 px-2.5 py-1.5 touch:py-3">
                <CheckMark state={check.state} />
                <span className="min-w-0 flex-1 truncate">
                  {check.url ? (
                    <a href={check.url} {...LINK}>
                      {check.name}
                    </a>
                  ) : (
                    check.name
                  )}
                </span>
                <span className="text-xs text-muted">{check.state}</span>
              </li>
            ))}
        </ul>
      )}
    </div>
  );
}

function NewPullRequest({ id, state, close }: PullRequestProps & { close: Close }) {
  const form = useFormDraft(`pull request ${id}`, { title: state.subject, draft: false });
  const { title, draft } = form.values;
  const [body, setBody] = useDraft(`pull request ${id}`);

  async function open(): Promise<void> {
    const branch = state.branch ?? undefined;
    const { number } = await api.changes.openPullRequest({ id, branch, title, body, draft });
    setBody('');
    askGitHubAgain();
    toast(`Opened pull request #${number}`);
  }

  return (
    <WorkDialog
      title="Open a pull request"
      description={`This pushes ${state.branch} to ${state.remote}. Uncommitted changes are left out.`}
      submitLabel="Push and open"
      busyLabel="Opening…"
      draft={form}
      isReady={/\S/.test(title)}
      submit={open}
      close={close}
    >
      <input
        aria-label="Title"
        placeholder="Title"
        className={fieldClass}
        value={title}
        onChange={(event) => form.change({ title: event.target.value })}
      />
      <textarea
        aria-label="Description"
        placeholder="Description"
        className={cx(fieldClass, 'max-h-72 min-h-28 resize-none field-sizing-content')}
        value={body}
        onChange={(event) => setBody(event.target.value)}
      />
      <label className="flex items-center gap-2 touch:py-2">
        <input
          type="checkbox"
          className="size-3.5 accent-ink"
          checked={draft}
          onChange={(event) => form.change({ draft: event.target.checked })}
        />
        As a draft
      </label>
    </WorkDialog>
  );
}

export function PullRequestDialog({ id, state, close }: PullRequestProps & { close: Close }) {
  const { value: found, error } = usePullRequest(id, state, true);
  const [isWriting, setWriting] = useState(false);
  // Once the form is up it stays, whatever a later answer says.
  if (found === null && !isWriting) setWriting(true);
  if (isWriting) return <NewPullRequest {...{ id, state, close }} />;

  const footer = (
    <>
      {found && !isOpen(found) && <Button onClick={() => setWriting(true)}>Open another</Button>}
      <Button onClick={askGitHubAgain}>{error ? 'Try again' : 'Refresh'}</Button>
    </>
  );
  const title = found ? `#${found.number} ${found.title}` : 'Pull request';
  return (
    <Dialog title={title} onClose={close} footer={footer}>
      {found && <Checks pullRequest={found} />}
      {error && <Refusal message={error} />}
      {!found && !error && <p className="text-muted">Asking GitHub…</p>}
    </Dialog>
  );
}
