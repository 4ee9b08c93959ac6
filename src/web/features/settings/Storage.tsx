import { useCallback } from 'react';
import { formatBytes } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { toast } from '../../ui/toast.ts';
import { useChange } from '../../ui/use-change.ts';
import { perMachine, UnlessDialledIn } from '../machines/MachineSelect.tsx';
import { IndexProgress, useIndexed } from '../search/IndexProgress.tsx';
import { useRenewedAnswer } from '../usage/use-renewed-answer.ts';
import { SnapshotLimit } from './SnapshotLimit.tsx';

function Storage({ host }: { host: string }) {
  const askStorage = useCallback(() => api.machine.storage({ host }), [host]);
  const { value: parts, ...reading } = useRenewedAnswer(askStorage, useIndexed());
  const { change, error } = useChange();
  const total = parts?.reduce((sum, { bytes }) => sum + bytes, 0) ?? 0;

  async function rebuild(): Promise<void> {
    await api.history.rebuildIndex({ host });
    toast('The index is being built anew');
    reading.reload();
  }

  return (
    <div className="flex flex-col gap-4">
      {!parts && reading.error === undefined && <p className="text-muted">Measuring…</p>}
      {parts && (
        <table className="w-full text-left tabular-nums">
          <caption className="sr-only">The disk that Ropewalk uses</caption>
          <tbody>
            {parts.map(({ name, detail, bytes }) => (
              <tr key={name} className="border-b border-line *:py-2 first:*:pt-0">
                <th scope="row" className="font-normal">
                  {name}
                  <span className="block text-xs text-muted">{detail}</span>
                </th>
                <td className="text-right whitespace-nowrap">{formatBytes(bytes)}</td>
              </tr>
            ))}
            <tr className="font-medium *:pt-2">
              <th scope="row" className="font-medium">
                Ropewalk uses
              </th>
              <td className="text-right whitespace-nowrap">{formatBytes(total)}</td>
            </tr>
          </tbody>
        </table>
      )}
      <SnapshotLimit onSaved={reading.reload} />
      <div className="flex justify-between gap-3 rounded-lg bg-sunken p-3 max-md:flex-col md:items-center">
        <p className="text-xs text-muted">
          If search or usage seems to miss something, build the index anew. Nothing is lost, and you
          can work meanwhile.
        </p>
        <Button onClick={() => change(rebuild)}>Rebuild index</Button>
      </div>
      <IndexProgress>Search covers that much so far.</IndexProgress>
      <Failure>{error ?? reading.error}</Failure>
    </div>
  );
}

export default perMachine(({ host }) => (
  <UnlessDialledIn host={host}>
    <Storage host={host} />
  </UnlessDialledIn>
));
