import { Coffee, Moon, TriangleAlert } from 'lucide-react';
import { useCallback } from 'react';
import { api } from '../../hub.ts';
import { Failure } from '../../ui/Failure.tsx';
import { sharedWatch } from '../../ui/shared-watch.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { useChange } from '../../ui/use-change.ts';
import { perMachine, UnlessDialledIn } from '../machines/MachineSelect.tsx';
import { isRemote } from '../machines/names.ts';
import { SettingSwitch } from '../settings/SettingSwitch.tsx';
import { SwitchRow } from '../settings/SwitchRow.tsx';
import { CredentialButtons } from './CredentialButtons.tsx';

const useAwake = sharedWatch((host, signal) => api.machine.watchAwake({ host }, { signal }));
const askService = () => api.machine.service({});

const ICONS = { off: Moon, idle: Moon, starting: Moon, held: Coffee, unavailable: TriangleAlert };

function AwakeState({ host }: { host: string }) {
  const { value, error } = useAwake(host);
  if (error) return <Failure>{error}</Failure>;
  const Icon = ICONS[value?.state ?? 'idle'];
  return (
    <output className="flex items-start gap-2 rounded-lg bg-sunken px-3 py-2 text-ink wrap-anywhere">
      <Icon aria-hidden size={15} className="mt-0.5 shrink-0 text-muted" />
      {value?.detail ?? 'Checking…'}
    </output>
  );
}

function StartAtLogin() {
  const { value: service, ...reading } = useAnswer(askService);
  const { change, error, isBusy } = useChange();
  const toggle = () =>
    api.machine.setService({ installed: !service?.installed }).finally(reading.reload);
  return (
    <SwitchRow
      label="Start Ropewalk at login"
      checked={service?.installed}
      onToggle={() => change(toggle)}
    >
      <p>
        So that schedules run and your phone gets through after a reboot. It starts with your
        shell’s PATH, and with the Claude Code variables that Ropewalk has now.
      </p>
      {isBusy && <output>Saving…</output>}
      {service?.installed && (
        <code className="font-mono text-xs wrap-anywhere text-ink">{service.file}</code>
      )}
      {service?.problems.map((problem) => (
        <Failure key={problem}>{problem}</Failure>
      ))}
      <Failure>{error ?? reading.error}</Failure>
    </SwitchRow>
  );
}

function Account({ host }: { host: string }) {
  const { value, error, reload } = useAnswer(
    useCallback(() => api.machine.account({ host }), [host]),
  );
  return (
    <div>
      <p className="text-muted">
        If this machine has both a Claude subscription and ANTHROPIC_API_KEY, choose which one
        sessions use. The key is billed at API prices. A change applies from each session’s next
        turn.
      </p>
      <CredentialButtons host={host} selected={value?.credential} onChange={reload} />
      <Failure>{error}</Failure>
    </div>
  );
}

function ComputerSettings({ host }: { host: string }) {
  return (
    <div className="flex flex-col gap-5">
      <SettingSwitch setting="keepAwake" label="Keep computer awake while work runs">
        <p>
          Also for an hour after a session asks you something, so that you can answer from your
          phone. The screen can still turn off, and closing the lid still sleeps.
          {isRemote(host) && ' This switch is for all machines.'}
        </p>
        <AwakeState host={host} />
      </SettingSwitch>
      {!isRemote(host) && <StartAtLogin />}
      <div>
        <p className="mb-0.5 font-medium">Subscription or API key</p>
        <UnlessDialledIn host={host}>
          <Account host={host} />
        </UnlessDialledIn>
      </div>
    </div>
  );
}

export default perMachine(ComputerSettings);
