import {
  ChevronRight,
  Circle,
  CircleCheck,
  CircleDashed,
  CircleX,
  KeyRound,
  LoaderCircle,
  RotateCw,
} from 'lucide-react';
import { useState } from 'react';
import type { Connector } from '../../../contract/insights.ts';
import type { Session } from '../../../contract/sessions.ts';
import { plural } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Failure } from '../../ui/Failure.tsx';
import { Switch } from '../../ui/Switch.tsx';
import { useChange } from '../../ui/use-change.ts';
import { useLive } from '../connection/status.ts';
import { withTrust } from '../folders/trust.ts';

const LOOKS = {
  connected: { word: 'Connected', Shape: CircleCheck, colour: 'text-ok' },
  failed: { word: 'Failed', Shape: CircleX, colour: 'text-danger' },
  'needs-auth': { word: 'Needs sign-in', Shape: KeyRound, colour: 'text-attention' },
  pending: { word: 'Connecting', Shape: LoaderCircle, colour: 'animate-spin text-working' },
  changing: { word: 'Changing', Shape: LoaderCircle, colour: 'animate-spin text-working' },
  disabled: { word: 'Off', Shape: Circle, colour: 'text-muted' },
  unknown: { word: 'Unknown', Shape: CircleDashed, colour: 'text-muted' },
};

function Details({ connector: { name, scope, tools } }: { connector: Connector }) {
  return (
    <div className="flex flex-col gap-1 pb-1 text-muted">
      {scope !== null && <p>Scope: {scope}</p>}
      {tools.length === 0 ? (
        <p>It offers no tools now.</p>
      ) : (
        <ul aria-label={`Tools of ${name}`} className="font-mono leading-5">
          {tools.map((tool) => (
            <li key={tool}>{tool}</li>
          ))}
        </ul>
      )}
    </div>
  );
}

export function ConnectorRow({ session, connector }: { session: Session; connector: Connector }) {
  const { name, status, tools } = connector;
  const [isOpen, setOpen] = useState(false);
  const { change, isBusy, error } = useChange();
  const isLive = useLive(session.host);
  const { word, Shape, colour } = LOOKS[isLive ? (isBusy ? 'changing' : status) : 'unknown'];
  const isOn = status !== 'disabled';
  const ref = { id: session.id, name };
  const run = (call: () => Promise<unknown>) => change(() => withTrust(call, session.host));

  return (
    <li>
      <div className="flex items-center gap-1">
        <button
          type="button"
          aria-expanded={isOpen}
          className="-ml-1.5 flex min-w-0 flex-1 gap-2 rounded-md px-1.5 py-1 text-left hover:bg-hover"
          onClick={() => setOpen(!isOpen)}
        >
          <Shape aria-hidden size={14} className={cx('mt-0.75', colour)} />
          <span className="min-w-0">
            <span title={name} className="block truncate text-sm">
              {name}
            </span>
            <span className="flex items-center gap-1 text-muted">
              {tools.length > 0 ? `${word} · ${plural(tools.length, 'tool')}` : word}
              <ChevronRight aria-hidden size={12} className={cx(isOpen && 'rotate-90')} />
            </span>
          </span>
        </button>
        {isOn && (
          <IconButton
            label={`Reconnect ${name}`}
            icon={RotateCw}
            onClick={() => run(() => api.insights.reconnect(ref))}
          />
        )}
        <Switch
          aria-label={name}
          title={`Switch ${isOn ? 'off' : 'on'} for this project`}
          checked={isOn}
          onClick={() => run(() => api.insights.switchConnector({ ...ref, enabled: !isOn }))}
        />
      </div>
      <div className="flex flex-col gap-1 pl-5.5 wrap-anywhere">
        {error === undefined && connector.error && <p className="text-danger">{connector.error}</p>}
        <Failure>{error}</Failure>
        {status === 'needs-auth' && (
          <p className="text-muted">
            Run <code>claude</code> in a terminal, sign in with <code>/mcp</code>, then reconnect.
          </p>
        )}
        {isOpen && <Details connector={connector} />}
      </div>
    </li>
  );
}
