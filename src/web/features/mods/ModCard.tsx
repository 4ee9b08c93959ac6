import { X } from 'lucide-react';
import { useState } from 'react';
import type { Mod } from '../../../contract/mods.ts';
import { formatAge } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { Switch } from '../../ui/Switch.tsx';
import { useNow } from '../../ui/use-now.ts';
import { reviewMod } from './adding.tsx';
import { chooseProject, type OnMod, removeMod, showSource } from './dialogs.tsx';

/** For what may take a while, such as a fetch. */
export function ActButton(props: {
  label?: string;
  run: () => Promise<unknown>;
  children: string;
}) {
  const [isBusy, setBusy] = useState(false);
  function run(): void {
    setBusy(true);
    attempt(() => props.run().finally(() => setBusy(false)));
  }
  return (
    <Button size="sm" aria-label={props.label} disabled={isBusy} onClick={run}>
      {props.children}
    </Button>
  );
}

function Errors({ errors }: Pick<Mod, 'errors'>) {
  const now = useNow(60_000);
  return (
    <ul aria-label="Errors" className="flex flex-col gap-1 rounded-md bg-danger-wash px-2.5 py-2">
      {errors.map(({ at, sessionId, text }) => (
        <li key={text} className="text-xs leading-5 wrap-anywhere">
          <span className="text-danger">{text}</span>{' '}
          {sessionId && (
            <RouteLink to={{ sessionId }} className="whitespace-nowrap underline">
              Open session ({formatAge(at, now)})
            </RouteLink>
          )}
        </li>
      ))}
    </ul>
  );
}

function stateOf({ everywhere, exceptions, blocked }: Mod, areOff: boolean): string {
  if (blocked) return 'Blocked';
  if (areOff) return 'Not loaded';
  if (!exceptions[0]) return everywhere ? 'On everywhere' : 'Off';
  return everywhere ? 'On elsewhere' : 'Off elsewhere';
}

export function ModCard({ host, mod, areOff }: OnMod & { areOff: boolean }) {
  const { name, version, description, everywhere, exceptions, wish } = mod;
  const isOurs = mod.keeper === 'ropewalk';
  const turn = (on: boolean, cwd?: string) =>
    attempt(() => api.mods.switch({ host, name, on, cwd }));
  const opening = (title: string, open: (on: OnMod) => unknown) => (
    <Button size="sm" onClick={() => attempt(() => open({ host, mod }))}>
      {title}
    </Button>
  );
  return (
    <li aria-label={name} className="flex flex-col gap-2 p-3.5">
      <div className="flex items-center gap-2.5">
        <h3 className="min-w-0 flex-1 font-medium wrap-anywhere">
          {name} <span className="text-xs font-normal text-muted">{version}</span>
        </h3>
        <span className="shrink-0 text-xs text-muted">{stateOf(mod, areOff)}</span>
        {isOurs && (
          <Switch
            aria-label={`${name} everywhere`}
            checked={everywhere}
            onClick={() => turn(!everywhere)}
          />
        )}
      </div>
      {description && <p className="wrap-anywhere">{description}</p>}
      <p className="text-xs text-muted wrap-anywhere">{mod.origin}</p>
      {mod.blocked && <p className="text-danger">{mod.blocked}</p>}
      {exceptions.map((project) => (
        <p key={project} className="flex items-center gap-1 text-xs">
          <span className="min-w-0 wrap-anywhere">
            {everywhere ? 'Off' : 'On'} in <span className="font-mono">{project}</span>
          </span>
          <IconButton
            label={`Switch ${everywhere ? 'on' : 'off'} in ${project}`}
            icon={X}
            onClick={() => turn(everywhere, project)}
          />
        </p>
      ))}
      {mod.errors[0] && <Errors errors={mod.errors} />}
      <div className="grid grid-cols-2 gap-1.5 sm:flex sm:flex-wrap">
        {opening('Source', showSource)}
        {isOurs && opening(`${everywhere ? 'Off' : 'On'} for a project…`, chooseProject)}
        {wish && <ActButton run={() => reviewMod(host, wish)}>Update…</ActButton>}
        {isOurs && opening('Remove…', removeMod)}
      </div>
    </li>
  );
}
