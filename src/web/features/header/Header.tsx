import { Box, Ellipsis, History, type LucideIcon, Plus, Square } from 'lucide-react';
import { memo } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import { attempt } from '../../ui/action.ts';
import { Button, type ButtonProps } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Menu } from '../../ui/Menu.tsx';
import { usePhone } from '../../ui/use-phone.ts';
import { useLive } from '../connection/status.ts';
import { usePane } from '../conversation/pane.ts';
import { PaneButtons } from '../layout/PaneButtons.tsx';
import { PaneControls, TitleBar } from '../layout/PaneControls.tsx';
import { useIsSplit } from '../layout/store.ts';
import { useCommands } from '../palette/commands.ts';
import { NEW_SESSION, PICK_SESSION } from '../palette/general.ts';
import { isReachable } from '../sessions/abilities.ts';
import { closePane, hasTurn, renameSession, stopTurn } from '../sessions/actions.ts';
import { Marks } from '../sessions/Marks.tsx';
import { moveActions } from '../sessions/menus.ts';
import { useSections } from '../sessions/sections.ts';
import { StateShape, StateWord } from '../sessions/state.tsx';
import { useSession } from '../sessions/store.ts';
import { isOwner } from '../sign-in/role.ts';
import { useBranchWatch } from '../workspace/watch.ts';
import { paneActions } from './actions.ts';
import { BackgroundWork } from './BackgroundWork.tsx';
import { FolderMenu } from './FolderMenu.tsx';
import { modelName } from './models.ts';
import { EffortSwitcher, ModelSwitcher, ModeSwitcher } from './Switchers.tsx';
import { Usage } from './Usage.tsx';

interface ToolProps extends ButtonProps {
  label: string;
  icon: LucideIcon;
  run: () => unknown;
}

/** In a narrow pane only its icon shows. */
const Tool = memo(function Tool({ label, icon: Icon, run, ...button }: ToolProps) {
  return (
    <Button variant="ghost" size="sm" onClick={() => attempt(run)} {...button}>
      <Icon aria-hidden size={14} />
      <span className="max-md:sr-only narrow:sr-only">{label}</span>
    </Button>
  );
});

function Title({ session }: { session: Session }) {
  const phone = usePhone();
  const isSplit = useIsSplit();
  return (
    <>
      <h1 className="flex min-w-0 text-sm font-medium">
        {isOwner() && isReachable(session) ? (
          <button
            type="button"
            title="Rename"
            onClick={() => attempt(() => renameSession(session))}
            className="truncate rounded-md hover:bg-hover md:px-2 md:py-1"
          >
            {session.title}
          </button>
        ) : (
          <span className="truncate md:px-2">{session.title}</span>
        )}
      </h1>
      <div className="flex shrink-0 items-center gap-2.5 text-xs text-muted">
        <output
          aria-label="State"
          title={session.failure ?? undefined}
          className="flex shrink-0 items-center gap-1.5"
        >
          <StateShape session={session} />
          <span className="flex md:@max-md/pane:sr-only">
            <StateWord session={session} />
          </span>
        </output>
        <Marks session={session} withWords={!phone && !isSplit} />
      </div>
    </>
  );
}

function StopButton({ session }: { session: Session }) {
  const canStop = useLive(session.host) && hasTurn(session);
  const run = () => stopTurn(session);
  useCommands(
    canStop ? [{ id: 'stop', title: 'Stop', group: 'Session', forRemote: true, run }] : [],
  );
  return (
    <Tool
      label="Stop"
      icon={Square}
      run={run}
      disabled={!canStop}
      className="not-disabled:text-ink narrow:disabled:hidden not-disabled:[&>svg]:fill-current"
    />
  );
}

/** Nothing can be switched from a remote device, or of a session that runs elsewhere or is cut off. */
function ModelInUse({ session: { actualModel } }: { session: Session }) {
  if (!actualModel) return null;
  return (
    <p className="flex h-7 items-center gap-1.5 px-2 text-xs font-medium text-muted touch:h-10 touch:px-3">
      <Box aria-hidden size={13} />
      {modelName(actualModel)}
    </p>
  );
}

export function Header() {
  const pane = usePane();
  const session = useSession(pane.sessionId);
  useBranchWatch(session);
  const sections = useSections();
  const isSplit = useIsSplit();
  const groups = paneActions(pane, session, isSplit);
  const moves = session ? moveActions([session], sections) : [];
  useCommands([...groups.flat(), ...moves].map((action) => ({ ...action, group: 'Session' })));
  const isNew = pane.sessionId === undefined;

  return (
    <header className="shrink-0 border-b border-line max-md:pt-1">
      <TitleBar className="h-12">
        <div className="flex min-w-0 flex-1 max-md:flex-col max-md:px-1 md:items-center md:gap-1 md:pr-2">
          {session ? (
            <Title session={session} />
          ) : (
            <h1 className="text-sm font-medium md:px-2">{isNew ? 'New session' : 'Session'}</h1>
          )}
        </div>
        {session && <BackgroundWork session={session} />}
        {session?.readOnly === null && <StopButton session={session} />}
        <div className={cx('flex md:gap-0.5', isSplit && 'narrow:hidden')}>
          {isOwner() && <Tool label="New" icon={Plus} run={NEW_SESSION.run} />}
          <Tool label="Sessions" icon={History} run={PICK_SESSION.run} className="max-md:hidden" />
        </div>
        <PaneButtons sessionId={pane.sessionId} />
        <Menu
          label="More actions"
          align="end"
          disabled={groups.length === 0}
          sections={groups.map((actions) => ({ actions }))}
        >
          <Ellipsis aria-hidden size={15} />
        </Menu>
        <PaneControls name="pane" onClose={() => closePane(pane.id, session)} />
      </TitleBar>
      {(session || isNew) && (
        <div
          className={cx(
            '-mt-1.5 flex flex-wrap items-center px-1 md:px-2 md:pb-1.5 md:@sm/pane:gap-x-2',
            'cramped:hidden',
          )}
        >
          <div className="flex max-md:w-full max-md:overflow-x-auto md:gap-0.5 md:@max-sm/pane:contents">
            {session && (session.readOnly || !isOwner() || !isReachable(session)) ? (
              <ModelInUse session={session} />
            ) : (
              <>
                <ModelSwitcher />
                <EffortSwitcher />
                <ModeSwitcher />
              </>
            )}
          </div>
          {session && (
            <div
              className={cx(
                'flex min-w-0 flex-1 basis-96 items-center justify-between pr-2 max-md:-mt-2',
                'md:@max-sm/pane:basis-36',
                session.pending.length > 0 && 'max-md:hidden',
              )}
            >
              <FolderMenu
                cwd={session.cwd}
                label={session.label}
                branch={session.branch}
                readOnly={session.readOnly}
              />
              <div className="contents md:@max-sm/pane:hidden">
                <Usage session={session} />
              </div>
            </div>
          )}
        </div>
      )}
    </header>
  );
}
