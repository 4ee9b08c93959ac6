import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { useChange } from '../../ui/use-change.ts';

export function TokenForm() {
  const draft = useFormDraft('telegram bot', { token: '', apiUrl: '' }, { isSecret: true });
  const { token, apiUrl } = draft.values;
  const { change, error, isBusy } = useChange();
  return (
    <form
      className="flex flex-col gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        change(() =>
          api.telegram.connect({ token, apiUrl: apiUrl || undefined }).then(draft.discard),
        );
      }}
    >
      <div className="flex items-end gap-2">
        <label className="flex flex-1 flex-col gap-1.5 font-medium">
          Bot token
          <input
            type="password"
            autoComplete="off"
            required
            className={fieldClass}
            value={token}
            onChange={({ target }) => draft.change({ token: target.value })}
          />
        </label>
        <Button type="submit" variant="primary">
          {isBusy ? 'Checking…' : 'Connect'}
        </Button>
      </div>
      <Failure>{error}</Failure>
      <details className="text-muted">
        <summary className="cursor-pointer touch:py-2.5">Use a Bot API server of your own</summary>
        <input
          type="url"
          aria-label="Bot API address"
          placeholder="https://api.telegram.org"
          className={`${fieldClass} mt-1.5`}
          value={apiUrl}
          onChange={({ target }) => draft.change({ apiUrl: target.value })}
        />
      </details>
    </form>
  );
}
