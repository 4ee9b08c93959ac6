import { CircleCheck, CircleX } from 'lucide-react';
import { useCallback } from 'react';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { withCommands } from '../doctor/with-commands.tsx';
import { perMachine, UnlessDialledIn } from '../machines/MachineSelect.tsx';
import { DefaultsForm } from './DefaultsForm.tsx';
import { Keys } from './Keys.tsx';

function SandboxSettings({ host }: { host: string }) {
  const {
    value: status,
    error,
    reload,
  } = useAnswer(useCallback(() => api.sandboxes.status({ host }), [host]));
  if (error) return <Failure>{error}</Failure>;
  if (!status) return <p className="text-muted">Checking the engines…</p>;
  const again = (
    <Button size="sm" onClick={reload}>
      Check again
    </Button>
  );
  return (
    <div className="flex flex-col gap-5">
      {status.problem ? (
        <Notice tone="danger" icon={CircleX} title="A sandbox cannot start yet" button={again}>
          {withCommands(status.problem)}
        </Notice>
      ) : (
        <Notice tone="plain" icon={CircleCheck} title="Sandboxes are ready">
          For a new session, choose Cloud sandbox in the menu beside the folder.
        </Notice>
      )}
      <UnlessDialledIn host={host}>
        <Keys host={host} stored={status.keys} onChange={reload} />
        <DefaultsForm host={host} status={status} onSaved={reload} />
      </UnlessDialledIn>
    </div>
  );
}

export default perMachine(SandboxSettings);
