import { CREDENTIALS, type Credential } from '../../../contract/choices.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useChange } from '../../ui/use-change.ts';

const LABELS = { subscription: 'Use my subscription', 'api-key': 'Use the API key' };

interface Props {
  host: string | undefined;
  selected?: Credential | null;
  onChange: () => void;
}

export function CredentialButtons({ host, selected, onChange }: Props) {
  const { change, isBusy, error } = useChange();
  const selectCredential = (credential: Credential) =>
    change(() => api.machine.setAccount({ host, credential }).then(onChange));
  return (
    <>
      <div className="mt-2 flex flex-wrap gap-2">
        {CREDENTIALS.map((credential) => (
          <Button
            key={credential}
            size="sm"
            variant={credential === selected ? 'primary' : undefined}
            aria-pressed={credential === selected}
            disabled={isBusy}
            onClick={() => selectCredential(credential)}
          >
            {LABELS[credential]}
          </Button>
        ))}
      </div>
      <Failure>{error}</Failure>
    </>
  );
}
