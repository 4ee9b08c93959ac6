import type { AccessStatus } from '../../../contract/remote.ts';
import { api } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Failure } from '../../ui/Failure.tsx';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { askChoice, FormDialog } from '../../ui/prompts.tsx';
import { Segments } from '../settings/Segments.tsx';

const WAYS = { proxy: 'Tailscale or a proxy', own: 'My own certificate' };

interface FieldProps {
  label: string;
  example: string;
  value: string;
  onChange: (value: string) => void;
}

function Field({ label, example, value, onChange }: FieldProps) {
  return (
    <label className="flex flex-col gap-1.5 font-medium">
      {label}
      <input
        required
        autoCapitalize="off"
        spellCheck={false}
        className={`${fieldClass} font-normal`}
        placeholder={example}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

function AddressDialog({ access, close }: { access: AccessStatus; close: Close }) {
  const savedWay: keyof typeof WAYS = access.tls ? 'own' : 'proxy';
  const draft = useFormDraft('public address', {
    way: savedWay,
    url: access.url ?? '',
    certFile: access.tls?.certFile ?? '',
    keyFile: access.tls?.keyFile ?? '',
  });
  const { way, url, certFile, keyFile } = draft.values;
  const files = { certFile: certFile.trim(), keyFile: keyFile.trim() };
  const submit = () =>
    api.access.set({ url, tls: way === 'own' ? { ...access.tls, ...files } : null });
  return (
    <FormDialog
      title="Address for other devices"
      submitLabel="Save"
      draft={draft}
      submit={submit}
      close={close}
    >
      <Segments
        label="Who provides TLS"
        options={WAYS}
        value={way}
        onChange={(value) => draft.change({ way: value })}
      />
      {way === 'proxy' && (
        <p className="text-muted">
          Run{' '}
          <code className="font-mono text-xs text-ink">tailscale serve --bg {access.localUrl}</code>{' '}
          and enter the address that it prints, or forward any HTTPS proxy to the same place.
        </p>
      )}
      <Field
        label="Address"
        example="https://laptop.example.com"
        value={url}
        onChange={(value) => draft.change({ url: value })}
      />
      {way === 'own' && (
        <>
          <Field
            label="Certificate file"
            example="/path/to/fullchain.pem"
            value={certFile}
            onChange={(value) => draft.change({ certFile: value })}
          />
          <Field
            label="Key file"
            example="/path/to/privkey.pem"
            value={keyFile}
            onChange={(value) => draft.change({ keyFile: value })}
          />
          <p className="text-muted">
            Ropewalk then listens on every network, at the address’s port.
          </p>
        </>
      )}
    </FormDialog>
  );
}

export function Address({ access, onChange }: { access: AccessStatus; onChange: () => void }) {
  const edit = () =>
    showDialog((close) => <AddressDialog access={access} close={close} />).then(onChange);

  async function giveUp(): Promise<void> {
    const isSure = await askChoice({
      title: 'Close Ropewalk to other devices?',
      description: 'They are cut off at once, and stay paired for when you open it again.',
      options: [{ answer: true, label: 'Close', variant: 'danger' }],
    });
    if (isSure) await api.access.set({ url: null }).finally(onChange);
  }

  return (
    <section aria-label="Address" className="flex flex-col gap-1.5">
      <div className="flex items-center gap-2">
        <h3 className="flex-1 font-medium">Address for other devices</h3>
        {access.url && (
          <Button variant="ghost" size="sm" onClick={() => attempt(giveUp)}>
            Turn off
          </Button>
        )}
        <Button size="sm" onClick={() => attempt(edit)}>
          {access.url ? 'Change…' : 'Set up…'}
        </Button>
      </div>
      <p className="text-muted wrap-anywhere">
        {access.url
          ? `${access.url}, ${access.tls ? 'with your certificate' : `through a proxy to ${access.localUrl}`}`
          : 'None, so only this computer can reach Ropewalk. A phone needs an https address.'}
      </p>
      <Failure>{access.problem ?? undefined}</Failure>
    </section>
  );
}
