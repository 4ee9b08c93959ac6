import { Pencil } from 'lucide-react';
import type { Device } from '../../../contract/remote.ts';
import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { askChoice, askText } from '../../ui/prompts.tsx';
import { useNow } from '../../ui/use-now.ts';
import { agoText } from '../usage/figures.ts';
import { ROLE_NAMES, useDevices } from './devices.ts';
import { showPairing } from './PairDialog.tsx';

const rename = ({ id: deviceId, name }: Device) =>
  askText({
    title: 'Rename the device',
    label: 'Name',
    submitLabel: 'Rename',
    initial: name,
    submit: (name) => api.devices.rename({ deviceId, name }),
  });

async function revoke({ id: deviceId, name }: Device): Promise<void> {
  const isSure = await askChoice({
    title: `Revoke “${name}”?`,
    description: 'It is cut off at once, and needs a new code to come back.',
    options: [{ answer: true, label: 'Revoke', variant: 'danger' }],
  });
  if (!isSure) return;
  requireConnection();
  await api.devices.revoke({ deviceId });
}

export function DeviceList() {
  const { value: devices, error } = useDevices();
  const now = useNow(60_000);
  return (
    <section aria-label="Devices" className="flex flex-col gap-1.5">
      <div className="flex items-center gap-2">
        <h3 className="flex-1 font-medium">Devices</h3>
        <Button variant="primary" size="sm" onClick={() => attempt(showPairing)}>
          Pair a device…
        </Button>
      </div>
      <Failure>{error}</Failure>
      {!devices?.length && !error && (
        <p className="text-muted">{devices ? 'None is paired yet.' : 'Loading…'}</p>
      )}
      <ul className="empty:hidden">
        {devices?.map((device) => (
          <li key={device.id} className="flex items-center gap-2 border-t border-line py-2">
            <div className="min-w-0 flex-1">
              <p className="truncate">{device.name}</p>
              <p className="truncate text-xs text-muted">
                {ROLE_NAMES[device.role]} ·{' '}
                {device.connected ? 'Connected' : `Last seen ${agoText(device.lastSeenAt, now)}`}
              </p>
            </div>
            <IconButton
              label={`Rename ${device.name}`}
              icon={Pencil}
              onClick={() => attempt(() => rename(device))}
            />
            <Button
              size="sm"
              aria-label={`Revoke ${device.name}`}
              onClick={() => attempt(() => revoke(device))}
            >
              Revoke
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
