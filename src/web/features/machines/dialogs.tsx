import { useEffect, useRef, useState } from 'react';
import { formatDuration } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { Command } from '../../ui/Command.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { askText, FormDialog } from '../../ui/prompts.tsx';
import { toast, toastError } from '../../ui/toast.ts';
import { useNow } from '../../ui/use-now.ts';
import { Waiting } from '../../ui/Waiting.tsx';
import { useHosts } from '../connection/status.ts';
import { InputField } from '../schedules/fields.tsx';

type Pairing = Awaited<ReturnType<typeof api.hosts.pair>>;

/** As in "build" for ssh://me@build.example.com:2222. */
const nameFrom = (address: string) =>
  /^(?:ssh:\/\/)?(?:.*@)?([\d.]+(?=:|$)|[^.:/]*)/.exec(address.trim())?.[1] ?? '';

function AddDialog({ close }: { close: Close }) {
  const draft = useFormDraft('ssh host', { address: '', typedName: '' });
  const { address, typedName } = draft.values;
  const isOpen = useRef(true);

  async function submit(): Promise<void> {
    requireConnection();
    const name = typedName.trim() || nameFrom(address);
    const typed = address.trim();
    try {
      await api.hosts.add({ name, address: typed.includes('://') ? typed : `ssh://${typed}` });
      toast(`Added “${name}”`);
    } catch (error) {
      if (isOpen.current) throw error;
      toastError(error);
    }
  }

  return (
    <FormDialog
      title="Add a machine over ssh"
      description="It uses your ssh config and keys, and installs Ropewalk there. ssh must already get in without asking anything."
      submitLabel="Add"
      draft={draft}
      progress="Connecting and installing. The first time can take a few minutes, and goes on if you close this."
      submit={submit}
      close={() => {
        isOpen.current = false;
        close();
      }}
    >
      <div className="flex flex-wrap gap-3">
        <InputField
          label="Address"
          required
          autoCapitalize="off"
          placeholder="user@machine:port"
          value={address}
          onChange={(value) => draft.change({ address: value })}
        />
        <InputField
          label="Name"
          autoCapitalize="off"
          placeholder={nameFrom(address)}
          value={typedName}
          onChange={(value) => draft.change({ typedName: value })}
        />
      </div>
    </FormDialog>
  );
}

export const showAdding = () => showDialog((close) => <AddDialog close={close} />);

function PairingDialog({ name, first, close }: { name: string; first: Pairing; close: Close }) {
  const [{ command, expiresAt, reachable }, setPairing] = useState(first);
  const leftMs = expiresAt - useNow(1000);
  const isConnected = useHosts().some((one) => one.name === name && one.state !== 'unreachable');
  useEffect(() => {
    if (!isConnected) return;
    toast(`Paired “${name}”`);
    close();
  }, [isConnected, name, close]);

  const renew = async () => setPairing(await api.hosts.pair({ name }));
  return (
    <Dialog
      title={`Pair “${name}”`}
      description="Run this on that computer. It offers only the folders that you then name there, with “ropewalk connect add FOLDER”."
      onClose={close}
    >
      <div className="flex flex-col gap-3">
        {leftMs > 0 ? (
          <>
            <Command text={command} />
            <Waiting>
              Waiting for it. The code works once, for{' '}
              {formatDuration(Math.floor(leftMs / 1000) * 1000)} more.
            </Waiting>
          </>
        ) : (
          <Button onClick={() => attempt(renew)}>This code has expired. Make another</Button>
        )}
        {!reachable && (
          <p className="rounded-lg bg-sunken p-3 text-muted">
            Another computer cannot reach this address. Set up the address for other devices first,
            under Remote Control in the settings.
          </p>
        )}
      </div>
    </Dialog>
  );
}

export const showPairing = () =>
  askText({
    title: 'Pair a computer',
    description:
      'For one that cannot be reached over ssh, such as a laptop: it dials in here. Give it a name.',
    label: 'Name',
    submitLabel: 'Make a code',
    async submit(name) {
      requireConnection();
      const first = await api.hosts.pair({ name });
      void showDialog((close) => <PairingDialog {...{ name, first, close }} />);
    },
  });
