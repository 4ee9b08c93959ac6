import { Plus, SquareTerminal, X } from 'lucide-react';
import { type Action, attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { formatKeys } from '../../ui/keys.ts';
import { Lazy } from '../../ui/Lazy.tsx';
import { onDemand, prefetch } from '../../ui/on-demand.ts';
import type { ToolPaneProps } from '../layout/pane-kinds.ts';
import { useCommands } from '../palette/commands.ts';
import { closeTerminal, useTerminals } from './use-terminals.ts';

/** The emulator is large. Apart, it loads while the shell starts. */
const loadView = onDemand(() => import('./TerminalView.tsx'));
prefetch(loadView);

export default function TerminalPane({ session, params, setParams, isFocused }: ToolPaneProps) {
  const { id } = session;
  const { terminals = [], hasChanged, isLoading, error, open } = useTerminals(id, isFocused);
  const shown = terminals.find(({ terminalId }) => terminalId === params.tab) ?? terminals.at(-1);
  const isFollowing = hasChanged && shown?.terminalId !== params.tab;

  function add(): Promise<void> {
    const tab = crypto.randomUUID();
    setParams({ tab });
    return open(tab);
  }

  const commands: Action[] = [{ id: 'terminal.new', title: 'New terminal', icon: Plus, run: add }];
  if (shown) {
    const run = () => closeTerminal(id, shown);
    commands.push({ id: 'terminal.close', title: 'Close this terminal', icon: X, run });
  }
  useCommands(commands);

  if (!shown) {
    return (
      <div className="m-auto flex flex-col items-center gap-3 p-4 text-center text-sm text-muted">
        {isLoading ? (
          <output>Starting a shell…</output>
        ) : (
          <>
            <SquareTerminal aria-hidden size={22} />
            <p role={error && 'alert'} className={cx('wrap-anywhere', error && 'text-danger')}>
              {error ?? 'No terminal is open in this session.'}
            </p>
            <Button onClick={() => attempt(add)}>New terminal</Button>
          </>
        )}
      </div>
    );
  }

  return (
    <div className="flex min-h-0 flex-1 flex-col bg-canvas">
      <div className="flex items-center gap-1 border-b border-line px-1.5 py-1">
        <ul aria-label="Terminals" className="flex min-w-0 gap-1 overflow-x-auto">
          {terminals.map((terminal, index) => (
            <li
              key={terminal.terminalId}
              className={cx('flex shrink-0 rounded-md', terminal === shown && 'bg-hover')}
            >
              <Button
                variant="ghost"
                size="sm"
                className="-outline-offset-2 aria-current:text-ink"
                aria-current={terminal === shown}
                onClick={() => setParams({ tab: terminal.terminalId })}
              >
                <span className="text-muted tabular-nums">{index + 1}</span>
                <span className="max-w-32 truncate">{terminal.title}</span>
              </Button>
              <IconButton
                label={`Close terminal ${index + 1}`}
                icon={X}
                className="-outline-offset-2"
                onClick={() => attempt(() => closeTerminal(id, terminal))}
              />
            </li>
          ))}
        </ul>
        <IconButton label="New terminal" icon={Plus} onClick={() => attempt(add)} />
        <p className="ml-auto hidden shrink-0 px-1.5 text-xs text-muted @lg:block touch:hidden!">
          {formatKeys('Ctrl+Shift+]')} goes to the next pane
        </p>
      </div>
      <Lazy
        key={shown.terminalId}
        load={loadView}
        name="The terminal"
        props={{ id, isFocused, isFollowing, terminalId: shown.terminalId }}
      />
      {shown.exitCode !== null && (
        <p role="alert" className="border-t border-line bg-danger-wash px-3 py-1.5 text-sm">
          The shell exited with code {shown.exitCode}.
        </p>
      )}
    </div>
  );
}
