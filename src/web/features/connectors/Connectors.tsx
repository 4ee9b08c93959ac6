import type { Session } from '../../../contract/sessions.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useChange } from '../../ui/use-change.ts';
import { measure, useInsights } from '../context/insights.ts';
import { ConnectorRow } from './ConnectorRow.tsx';

function NotRunning({ session }: { session: Session }) {
  const { change, isBusy, error } = useChange();
  if (session.readOnly !== null) {
    return <p className="text-muted">The connectors of a read-only session are not known here.</p>;
  }
  return (
    <div className="flex flex-col items-start gap-2.5">
      <p className="text-muted">Nothing is connected while the session is at rest.</p>
      <Button
        size="sm"
        title="Starts Claude Code, and sends no message"
        disabled={isBusy}
        onClick={() => change(() => measure(session))}
      >
        {isBusy ? 'Connecting…' : 'Connect'}
      </Button>
      <Failure>{error}</Failure>
    </div>
  );
}

function List({ session }: { session: Session }) {
  const { value, error } = useInsights(session.id);
  if (error !== undefined) return <Failure>{error}</Failure>;
  if (!value) return <p className="text-muted">Loading…</p>;
  if (!value.connectors) return <NotRunning session={session} />;
  if (value.connectors.length === 0) {
    return (
      <p className="text-muted">
        No connectors. Add an MCP server with <code>claude mcp add</code>.
      </p>
    );
  }
  return (
    <ul aria-label="Connectors" className="flex flex-col gap-1">
      {value.connectors.map((connector) => (
        <ConnectorRow key={connector.name} session={session} connector={connector} />
      ))}
    </ul>
  );
}

export function Connectors({ session }: { session: Session }) {
  return (
    <div className="text-xs">
      <List session={session} />
    </div>
  );
}
