import { useEffect, useId, useState } from 'react';
import { messageOf } from '../../../core/format.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { cx } from '../../ui/cx.ts';
import { fieldClass } from '../../ui/field.ts';
import { Splash } from '../../ui/Splash.tsx';
import { credentialIn } from './credential.ts';
import { wasRevoked } from './revocation.ts';
import { arrival, signIn, TOKEN_KEY } from './token.ts';

const COMMAND = 'ropewalk url';

/** An app on the home screen of an iPhone has storage of its own, which no link can reach. */
function CodeForm() {
  const fieldId = useId();
  const [typed, setTyped] = useState('');
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState(arrival.problem ?? arrival.ifRefused);

  async function submit(): Promise<void> {
    setBusy(true);
    setProblem(undefined);
    try {
      await signIn(credentialIn(typed));
      location.replace(location.pathname + location.search);
    } catch (error) {
      setProblem(messageOf(error));
      setBusy(false);
    }
  }

  return (
    <form
      className="flex w-full flex-col gap-1.5"
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <label htmlFor={fieldId} className="text-sm font-medium">
        Pairing code or link
      </label>
      <div className="flex gap-2">
        <input
          id={fieldId}
          autoComplete="one-time-code"
          autoCapitalize="characters"
          autoCorrect="off"
          spellCheck={false}
          enterKeyHint="go"
          placeholder="XXXX-XXXX-XXXX-XXXX"
          className={cx(fieldClass, 'min-w-0 font-mono')}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" variant="primary" disabled={isBusy || !typed.trim()}>
          Sign in
        </Button>
      </div>
      {problem && (
        <p role="alert" className="text-sm text-danger">
          {problem}
        </p>
      )}
    </form>
  );
}

export function SignedOut() {
  useEffect(() => {
    // A link was opened in another tab.
    const onStorage = ({ key, newValue }: StorageEvent) =>
      key === TOKEN_KEY && newValue && location.reload();
    window.addEventListener('storage', onStorage);
    return () => window.removeEventListener('storage', onStorage);
  }, []);

  return (
    <Splash title={wasRevoked() ? 'This device was revoked' : 'Sign in to Ropewalk'}>
      {wasRevoked() && (
        <p className="text-muted">It reaches no session now, and what it had kept is erased.</p>
      )}
      <p className="text-muted">
        On the machine where Ropewalk is running, run this and open the link that it prints.
      </p>
      <div className="flex w-full items-center rounded-lg border border-line bg-sunken p-1.5 pl-3">
        <code className="flex-1 font-mono text-sm">{COMMAND}</code>
        <CopyButton label="Copy the command" text={COMMAND} />
      </div>
      <p className="mt-3 text-muted">
        To pair another device, get a code from Settings, Remote Control, on one that is signed in.
      </p>
      <CodeForm />
    </Splash>
  );
}
