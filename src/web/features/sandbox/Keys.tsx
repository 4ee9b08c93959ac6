import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { askChoice, FormDialog } from '../../ui/prompts.tsx';
import { InputField } from '../schedules/fields.tsx';

const MODEL = 'model';

type Store = (name: string, secret: string | null) => Promise<void>;

/** With no `name`, it asks for a site too. */
function KeyDialog({
  host,
  name,
  store,
  close,
}: {
  host: string;
  name: string | undefined;
  store: Store;
  close: Close;
}) {
  const draft = useFormDraft(
    `sandbox key ${host} ${name}`,
    { site: '', secret: '' },
    { isSecret: true },
  );
  const { site, secret } = draft.values;
  const isModel = name === MODEL;
  return (
    <FormDialog
      title={`Key for ${isModel ? 'the model' : (name ?? 'a git site')}`}
      description={
        isModel
          ? 'An Anthropic API key, or the token that “claude setup-token” prints for a subscription.'
          : 'An access token. One for github.com serves only the repository that a sandbox started from; one for github.com/owner serves all below that.'
      }
      submitLabel="Store"
      draft={draft}
      submit={() => store(name ?? site, secret)}
      close={close}
    >
      <div className="flex flex-wrap gap-3">
        {!name && (
          <InputField
            label="Site"
            required
            autoCapitalize="off"
            placeholder="github.com"
            value={site}
            onChange={(value) => draft.change({ site: value })}
          />
        )}
        <InputField
          label="Key"
          required
          type="password"
          value={secret}
          onChange={(value) => draft.change({ secret: value })}
        />
      </div>
    </FormDialog>
  );
}

export function Keys({
  host,
  stored,
  onChange,
}: {
  host: string;
  stored: string[];
  onChange: () => void;
}) {
  const store: Store = async (name, secret) => {
    requireConnection();
    await api.sandboxes.setKey({ host, name, secret });
    onChange();
  };
  const ask = (name?: string) =>
    void showDialog((close) => <KeyDialog {...{ host, name, store, close }} />);

  async function remove(name: string): Promise<void> {
    const isSure = await askChoice({
      title: `Remove the key for ${name === MODEL ? 'the model' : name}?`,
      description: 'Sandboxes can no longer use it, and it cannot be read back from here.',
      options: [{ answer: true, label: 'Remove', variant: 'danger' }],
    });
    if (isSure) await store(name, null);
  }

  return (
    <section aria-label="Keys" className="flex flex-col gap-1.5">
      <div className="flex items-center justify-between gap-2">
        <h3 className="font-medium">Keys</h3>
        <Button size="sm" onClick={() => ask()}>
          Add a git site…
        </Button>
      </div>
      <p className="text-muted">
        They stay outside every sandbox, and are added as a request leaves.
      </p>
      <ul>
        {[...new Set([MODEL, ...stored])].map((name) => {
          const isStored = stored.includes(name);
          const verb = isStored ? 'Replace' : 'Set';
          return (
            <li key={name} className="flex items-center gap-2 border-t border-line py-2">
              <div className="min-w-0 flex-1">
                <p className="truncate">{name === MODEL ? 'The model' : name}</p>
                <p className="text-xs text-muted">
                  {isStored
                    ? 'Stored'
                    : 'None stored. Needed unless Ropewalk was started with an API key.'}
                </p>
              </div>
              <Button
                size="sm"
                aria-label={`${verb} the key for ${name}`}
                onClick={() => ask(name)}
              >
                {verb}…
              </Button>
              {isStored && (
                <Button
                  size="sm"
                  aria-label={`Remove the key for ${name}`}
                  onClick={() => attempt(() => remove(name))}
                >
                  Remove
                </Button>
              )}
            </li>
          );
        })}
      </ul>
    </section>
  );
}
