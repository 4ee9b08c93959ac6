import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useMemo, useRef, useState } from 'react';
import type { FileChange, Scope } from '../../../contract/changes.ts';
import { describeList, isPartialList } from '../../../core/changes.ts';
import { plural } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { cx } from '../../ui/cx.ts';
import type { Close } from '../../ui/dialogs.ts';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { toast } from '../../ui/toast.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { usePhone } from '../../ui/use-phone.ts';
import { FileLabel } from './FileLabel.tsx';
import { Refusal, useDraft, WorkDialog } from './WorkDialog.tsx';

interface TickProps {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

function Tick({ checked, onChange, children }: TickProps) {
  return (
    <label className="flex h-7 cursor-pointer items-center gap-2 px-2.5 hover:bg-hover max-md:h-11">
      <input
        type="checkbox"
        className="size-3.5 shrink-0 accent-ink"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {children}
    </label>
  );
}

interface ChoiceProps {
  files: FileChange[];
  chosen: Set<string>;
  onChange: (chosen: Set<string>) => void;
}

function FileChoice({ files, chosen, onChange }: ChoiceProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const height = usePhone() ? 44 : 28;
  // oxlint-disable-next-line react/incompatible-library -- nothing here memoises what it returns
  const virtual = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 5,
  });

  function choose(some: FileChange[], isChosen: boolean): void {
    const next = new Set(chosen);
    for (const { path } of some) next[isChosen ? 'add' : 'delete'](path);
    onChange(next);
  }

  const tick = (some: FileChange[]) => ({
    checked: some.every(({ path }) => chosen.has(path)),
    onChange: (isChosen: boolean) => choose(some, isChosen),
  });
  return (
    <div className="overflow-hidden rounded-lg border border-line">
      <Tick {...tick(files)}>
        <span className="text-muted">All uncommitted files ({files.length})</span>
      </Tick>
      <div ref={scroller} className="max-h-56 overflow-y-auto border-t border-line">
        <ul className="relative" style={{ height: virtual.getTotalSize() }}>
          {virtual.getVirtualItems().map(({ index, start }) => {
            const file = files[index] as FileChange;
            return (
              <li key={file.path} className="absolute inset-x-0" style={{ top: start }}>
                <Tick {...tick([file])}>
                  <FileLabel file={file} />
                </Tick>
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}

export interface CommitProps {
  id: string;
  /** What the pane shows. */
  scope: Scope;
}

export function CommitDialog({ id, scope, close }: CommitProps & { close: Close }) {
  const ask = useCallback(() => api.changes.planCommit({ id, scope }), [id, scope]);
  const { value: plan, error, reload } = useAnswer(ask);
  const list = plan?.changes;
  const [message, setMessage] = useDraft(`commit ${id}`);
  const draft = useFormDraft(`commit ${id}`, { newBranch: '' });
  const { newBranch } = draft.values;
  const [picked, setChosen] = useState<Set<string>>();
  const suggested = useMemo(() => new Set(plan?.suggestedPaths), [plan]);
  const chosen = picked ?? suggested;
  const files = list?.files.filter(({ path }) => chosen.has(path)) ?? [];

  async function commit(): Promise<void> {
    const versions = files.map(({ path, version }) => ({ path, version }));
    const { branch } = await api.changes
      .commit({
        id,
        message,
        files: versions,
        newBranch: newBranch.trim() || undefined,
        expectedHead: plan?.head,
      })
      .finally(reload);
    setMessage('');
    toast(`Committed ${plural(files.length, 'file')}${branch ? ` to ${branch}` : ''}`);
  }

  const target = newBranch.trim() || (plan && (plan.head.branch ?? 'a detached HEAD'));
  return (
    <WorkDialog
      title={target ? `Commit to ${target}` : 'Commit'}
      description="Only the files that you choose are committed. Your hooks and signing run."
      submitLabel={`Commit ${plural(files.length, 'file')}`}
      busyLabel="Committing…"
      draft={draft}
      isReady={files.length > 0 && /\S/.test(message)}
      submit={commit}
      close={close}
    >
      <textarea
        aria-label="Commit message"
        placeholder="Commit message"
        className={cx(fieldClass, 'max-h-60 min-h-20 resize-none field-sizing-content')}
        value={message}
        onChange={(event) => setMessage(event.target.value)}
      />
      {error && <Refusal message={error} />}
      {!list && !error && <p className="text-muted">Looking for uncommitted files…</p>}
      {list?.files[0] && <FileChoice files={list.files} chosen={chosen} onChange={setChosen} />}
      {list && suggested.size < list.files.length && (
        <p className="text-xs text-muted">
          Files with changes that the pane does not show are left for you to choose.
        </p>
      )}
      {list && (list.files.length === 0 || isPartialList(list)) && (
        <p className="text-muted">{describeList(list)}</p>
      )}
      <input
        aria-label="New branch"
        placeholder="New branch (optional)"
        spellCheck={false}
        autoCapitalize="off"
        className={fieldClass}
        value={newBranch}
        onChange={(event) => draft.change({ newBranch: event.target.value })}
      />
    </WorkDialog>
  );
}
