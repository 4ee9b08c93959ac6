import { useCallback, useEffect, useState } from 'react';
import type { Role } from '../../../contract/choices.ts';
import type { Pairing } from '../../../contract/remote.ts';
import { formatDuration } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Failure } from '../../ui/Failure.tsx';
import { toast } from '../../ui/toast.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { useNow } from '../../ui/use-now.ts';
import { Segments } from '../settings/Segments.tsx';
import { ROLE_NAMES, useDevices } from './devices.ts';
import { QrCode } from './QrCode.tsx';

const POWERS: Record<Role, string> = {
  remote:
    'It can read, message, answer, approve and stop the sessions that have Remote Control on.',
  owner: 'It can do everything that you can here, terminals and settings included.',
};

function Code({ pairing, renew }: { pairing: Pairing; renew: () => void }) {
  const { url, code, expiresAt, deviceId, reachable } = pairing;
  const leftMs = expiresAt - useNow(1000);
  // A code that has left the screen must not go on working. It expires if this is never heard.
  useEffect(() => () => void api.devices.cancelPairing({ deviceId }).catch(() => {}), [deviceId]);
  if (leftMs <= 0) return <Button onClick={renew}>This code has expired. Make another</Button>;
  return (
    <>
      {reachable ? (
        <QrCode text={url} label="QR code of the pairing link" />
      ) : (
        <p className="rounded-lg bg-sunken p-3 text-muted">
          A phone cannot reach Ropewalk yet: set up the address for other devices first. Until then,
          this link pairs only another browser on this computer.
        </p>
      )}
      <div className="flex items-center gap-1">
        <output aria-label="Pairing code" className="font-mono text-base">
          {code}
        </output>
        <CopyButton label="Copy the link" text={url} />
      </div>
      <p className="text-xs text-muted">
        Works once, for {formatDuration(Math.floor(leftMs / 1000) * 1000)} more.
      </p>
    </>
  );
}

function PairDialog({ close }: { close: Close }) {
  const [role, setRole] = useState<Role>('remote');
  const {
    value: pairing,
    error,
    reload,
  } = useAnswer(useCallback(() => api.devices.pair({ role }), [role]));
  const paired = useDevices().value?.find(({ id }) => id === pairing?.deviceId)?.name;
  useEffect(() => {
    if (paired === undefined) return;
    toast(`Paired “${paired}”`);
    close();
  }, [paired, close]);

  return (
    <Dialog
      title="Pair a device"
      description="Scan this with its camera, or type the code on its sign-in screen."
      size="sm"
      onClose={close}
    >
      <Segments label="Pair as" options={ROLE_NAMES} value={role} onChange={setRole} />
      <p className="mt-2 min-h-10 text-muted">{POWERS[role]}</p>
      <div className="mt-2 flex min-h-72 flex-col items-center justify-center gap-2">
        {pairing && <Code pairing={pairing} renew={reload} />}
        <Failure>{error}</Failure>
      </div>
    </Dialog>
  );
}

export const showPairing = () => showDialog((close) => <PairDialog close={close} />);
