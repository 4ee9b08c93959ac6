import { useCallback } from 'react';
import type { Trashed } from '../../../contract/history.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { plural } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { askChoice } from '../../ui/prompts.tsx';
import { toast } from '../../ui/toast.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { useChange } from '../../ui/use-change.ts';
import { useNow } from '../../ui/use-now.ts';
import { perMachine } from '../machines/MachineSelect.tsx';
import { agoText } from '../usage/figures.ts';

function Trash({ host }: { host: string }) {
  const askTrash = useCallback(() => api.trash.list({ host }), [host]);
  const { value: trashed, ...reading } = useAnswer(askTrash);
  const { change, error } = useChange();
  const now = useNow(60_000);

  async function restore({ id, title }: Trashed): Promise<void> {
    await api.trash.restore({ host, trashedId: id }).finally(reading.reload);
    toast(`Restored “${title}”`);
  }

  async function empty(): Promise<void> {
    // Counted anew: another window may have deleted more since this list was read.
    const { length } = await askTrash();
    const isSure = await askChoice({
      title: 'Empty the trash?',
      description: `This removes ${plural(length, 'session')} for good, with any ignored files kept from their removed worktrees. It cannot be undone.`,
      options: [{ answer: true, label: 'Remove for good', variant: 'danger' }],
    });
    if (isSure) await api.trash.empty({ host });
    reading.reload();
  }

  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-center justify-between gap-4">
        <p className="text-muted">
          {trashed?.length === 0 && 'The trash is empty. '}A deleted session can be restored for{' '}
          {LIMITS.trashDays} days.
        </p>
        {Boolean(trashed?.length) && (
          <Button variant="danger" size="sm" onClick={() => change(empty)}>
            Empty trash
          </Button>
        )}
      </div>
      <Failure>{error ?? reading.error}</Failure>
      {!trashed && reading.error === undefined && <p className="text-muted">Loading…</p>}
      <ul aria-label="Deleted sessions" className="empty:hidden">
        {trashed?.map((session) => (
          <li key={session.id} className="flex items-center gap-3 border-t border-line py-2">
            <div className="min-w-0 flex-1">
              <p className="truncate">{session.title}</p>
              <p className="truncate text-xs text-muted">
                {session.label} · Deleted {agoText(session.deletedAt, now)}
              </p>
            </div>
            <Button
              size="sm"
              aria-label={`Restore ${session.title}`}
              onClick={() => change(() => restore(session))}
            >
              Restore
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}

export default perMachine(Trash);
