import { useCallback } from 'react';
import { api } from '../../hub.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useChange } from '../../ui/use-change.ts';
import { perMachine, UnlessDialledIn } from '../machines/MachineSelect.tsx';
import { SwitchRow } from './SwitchRow.tsx';

function Terminals({ host }: { host: string }) {
  const { value: hook, ...reading } = useAnswer(
    useCallback(() => api.machine.hooks({ host }), [host]),
  );
  const { change, error } = useChange();
  const toggle = () =>
    api.machine.setHooks({ host, installed: !hook?.installed }).finally(reading.reload);
  return (
    <div className="flex flex-col gap-3">
      <SwitchRow
        label="Answer terminal sessions’ permission requests here"
        checked={hook?.installed}
        onToggle={() => change(toggle)}
      >
        <p>
          When Claude Code asks in a terminal, you can allow or deny from Ropewalk too. While
          Ropewalk is not running, the terminal asks as it always does.
        </p>
        {hook && (
          <p>
            This adds one hook to{' '}
            <code className="font-mono text-xs wrap-anywhere text-ink">{hook.file}</code> and keeps
            the rest of that file. Switching it off takes the hook out again.
          </p>
        )}
      </SwitchRow>
      <Failure>{error ?? reading.error}</Failure>
    </div>
  );
}

export default perMachine(({ host }) => (
  <UnlessDialledIn host={host}>
    <Terminals host={host} />
  </UnlessDialledIn>
));
