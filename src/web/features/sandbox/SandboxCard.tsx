import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SandboxDetails } from '../../../contract/sandboxes.ts';
import type { Session } from '../../../contract/sessions.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useNow } from '../../ui/use-now.ts';
import { isReachable } from '../sessions/abilities.ts';
import { agoText } from '../usage/figures.ts';
import { AllowButton } from './AllowButton.tsx';
import { askForSite, bringHome, connectFolder, downloadWork } from './actions.tsx';
import { ReopenButton } from './Dormant.tsx';
import { changeSandbox, useSandbox } from './details.ts';
import { PresetChoices } from './fields.tsx';
import { ENGINE_WORDS, STATE_WORDS } from './words.ts';

/** The transcript has the rest. */
const REFUSALS_SHOWN = 5;

interface Props {
  session: Session;
  details: SandboxDetails;
}

function Part(props: {
  title: string;
  add?: { label: string; run: () => unknown };
  children: ReactNode;
}) {
  const { title, add, children } = props;
  return (
    <div>
      <div className="flex min-h-7 items-center justify-between">
        <h4 className="text-xs font-medium text-muted">{title}</h4>
        {add && <IconButton label={add.label} icon={Plus} onClick={() => attempt(add.run)} />}
      </div>
      {children}
    </div>
  );
}

function Removable(props: {
  names: string[];
  verb: string;
  keep: (names: (all: string[]) => string[]) => unknown;
}) {
  const remove = (name: string) => props.keep((all) => all.filter((other) => other !== name));
  return (
    <ul className="empty:hidden">
      {props.names.map((name) => (
        <li key={name} className="flex items-center justify-between gap-2">
          <span className="min-w-0 wrap-anywhere">{name}</span>
          <IconButton
            label={`${props.verb} ${name}`}
            icon={X}
            onClick={() => attempt(() => remove(name))}
          />
        </li>
      ))}
    </ul>
  );
}

function Facts({ session, details }: Props) {
  const { state, engine, origin, savedAt, skills, plugins, connectors, problem } = details;
  const now = useNow(60_000);
  const given = [...skills, ...plugins, ...connectors];
  return (
    <div className="flex flex-col gap-0.5 wrap-anywhere">
      <div className="flex items-center justify-between gap-2">
        <p title={ENGINE_WORDS[engine].isolates}>
          {isReachable(session) ? STATE_WORDS[state] : 'Unreachable'}
          <span className="text-muted"> · {ENGINE_WORDS[engine].name}</span>
        </p>
        <ReopenButton session={session} />
      </div>
      <div className="text-xs text-muted">
        <p>From {origin}</p>
        {given.length > 0 && <p>With {given.join(', ')}</p>}
        {savedAt !== null && <p>Saved {agoText(savedAt, now)}</p>}
      </div>
      <Failure>{problem ?? undefined}</Failure>
    </div>
  );
}

function Sites({ session, details: { sites, presets, refusals } }: Props) {
  const { id } = session;
  const refused = refusals.filter(({ site }) => !sites.includes(site)).sort((a, b) => b.at - a.at);
  return (
    <>
      <Part
        title="Sites, besides the model"
        add={{ label: 'Allow a site…', run: () => askForSite(session) }}
      >
        <PresetChoices
          chosen={presets}
          onToggle={(toggle) =>
            attempt(() => changeSandbox(id, (now) => ({ presets: toggle(now.presets) })))
          }
        />
        <Removable
          names={sites}
          verb="Remove"
          keep={(kept) => changeSandbox(id, (now) => ({ sites: kept(now.sites) }))}
        />
      </Part>
      {refused.length > 0 && (
        <Part title="Refused">
          <ul className="flex flex-col gap-1">
            {refused.slice(0, REFUSALS_SHOWN).map(({ site, reason, count }) => (
              <li key={site} title={reason} className="flex items-center gap-2">
                <span className="min-w-0 flex-1 wrap-anywhere">{site}</span>
                {count > 1 && <span className="text-xs text-muted tabular-nums">{count}×</span>}
                <AllowButton id={id} site={site} />
              </li>
            ))}
          </ul>
        </Part>
      )}
    </>
  );
}

export default function SandboxCard({ session }: { session: Session }) {
  const { value: details, error } = useSandbox(session.id);
  if (error) return <Failure>{error}</Failure>;
  if (!details) return <p className="text-muted">Loading…</p>;
  return (
    <div className="flex flex-col gap-2">
      <Facts session={session} details={details} />
      <div className="flex flex-wrap gap-2">
        <Button size="sm" onClick={() => attempt(() => bringHome(session))}>
          Bring home…
        </Button>
        <Button size="sm" onClick={() => attempt(() => downloadWork(session))}>
          Download
        </Button>
      </div>
      <Sites session={session} details={details} />
      <Part
        title="Connected folders"
        add={{ label: 'Connect a folder…', run: () => connectFolder(session) }}
      >
        {details.folders.length === 0 && (
          <p className="text-xs text-muted">None. Connect one, and Claude can ask for its files.</p>
        )}
        <Removable
          names={details.folders}
          verb="Disconnect"
          keep={(kept) => changeSandbox(session.id, (now) => ({ folders: kept(now.folders) }))}
        />
      </Part>
    </div>
  );
}
