import { CircleX, TriangleAlert } from 'lucide-react';
import { useCallback, useState } from 'react';
import type { Check } from '../../../contract/system.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { CredentialButtons } from '../computer/CredentialButtons.tsx';
import { usePane } from '../conversation/pane.ts';
import { onceUserStays } from '../new-session/landing.ts';
import { withCommands } from './with-commands.tsx';

/** A check starts programs, so a host that passed is not checked again until a reload. */
const healthy = new Set<string | undefined>();

async function problemsOf(host: string | undefined): Promise<Check[]> {
  if (healthy.has(host)) return [];
  await new Promise<void>((resolve) => onceUserStays(resolve));
  const problems = (await api.machine.doctor({ host })).filter(
    ({ status, minor }) => status !== 'ok' && !minor,
  );
  if (problems.length === 0) healthy.add(host);
  return problems;
}

/** What the machine lacks and how to mend it. Nothing, if all is well. */
export function Doctor({ host }: { host: string | undefined }) {
  const { value, error, reload } = useAnswer(useCallback(() => problemsOf(host), [host]));
  const [beingRechecked, setBeingRechecked] = useState<Check[]>();
  const problems: Check[] | undefined = error
    ? [{ name: 'The set-up could not be checked', status: 'error', detail: error, fix: null }]
    : value;
  const { retryCatalog } = usePane();
  if (!problems?.length) return null;

  // Claude Code refused to start, and so to list its models, until the choice was made.
  function handleCredentialChange(): void {
    reload();
    retryCatalog();
  }

  return (
    <section aria-label="Set-up problems" className="flex flex-col gap-2">
      {problems.map(({ name, status, detail, fix, needsCredentialChoice }) => (
        <Notice
          key={name}
          tone={status === 'error' ? 'danger' : 'plain'}
          icon={status === 'error' ? CircleX : TriangleAlert}
          title={name}
        >
          <p>{detail}</p>
          {needsCredentialChoice && (
            <CredentialButtons host={host} onChange={handleCredentialChange} />
          )}
          {fix && !needsCredentialChoice && <p className="mt-1 text-ink">{withCommands(fix)}</p>}
        </Notice>
      ))}
      <Button
        size="sm"
        className="self-start"
        onClick={() => {
          setBeingRechecked(value);
          reload();
        }}
      >
        {value && value === beingRechecked ? 'Checking…' : 'Check again'}
      </Button>
    </section>
  );
}
