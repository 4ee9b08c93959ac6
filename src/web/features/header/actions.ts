import { FolderPlus, ListChecks, Power, Puzzle, Target, X } from 'lucide-react';
import type { Session } from '../../../contract/sessions.ts';
import { api } from '../../hub.ts';
import type { Action } from '../../ui/action.ts';
import type { Pane } from '../conversation/pane.ts';
import { openRules } from '../folders/dialogs.ts';
import { setGoal } from '../goal/load.ts';
import { rewindActions } from '../rewind/open.ts';
import { sandboxActions } from '../sandbox/open.ts';
import { isReachable } from '../sessions/abilities.ts';
import { closePane, confirmAndEndSession } from '../sessions/actions.ts';
import {
  appActions,
  continueActions,
  markActions,
  removalActions,
  renameActions,
} from '../sessions/menus.ts';
import { worktreeActions } from '../worktree/actions.ts';

export function addFolderActions({ pickExtraDir: run }: Pane): Action[] {
  return run ? [{ id: 'add-folder', title: 'Add a folder…', icon: FolderPlus, run }] : [];
}

/** What the header's menu offers, in groups. */
export function paneActions(
  pane: Pane,
  session: Session | undefined,
  isSplit: boolean,
): Action[][] {
  const { host, cwd } = pane;
  const close = {
    id: 'close',
    title: 'Close pane',
    icon: X,
    forRemote: true,
    run: () => closePane(pane.id, session),
  };
  const closing = isSplit ? [[close]] : [];
  if (cwd === undefined) return closing;
  const ifWritable = (action: Action) => (session?.readOnly ? [] : [action]);
  const rules = {
    id: 'rules',
    title: 'Permission rules…',
    icon: ListChecks,
    run: () => openRules(host, cwd),
  };
  const ofFolder = pane.isCloud ? [] : [...addFolderActions(pane).flatMap(ifWritable), rules];
  if (session && !isReachable(session)) {
    return [markActions([session]), [close, ...removalActions([session])]];
  }
  if (!session) return pane.isCloud ? closing : [ofFolder, ...closing];
  return [
    [...renameActions(session), ...markActions([session])],
    ifWritable({
      id: 'goal.set',
      title: 'Set a goal…',
      icon: Target,
      forRemote: true,
      run: () => setGoal(session),
    }),
    [...appActions(session), ...continueActions(session)],
    [...rewindActions(session), ...worktreeActions(session)],
    sandboxActions(session),
    [
      ...ofFolder,
      ...ifWritable({
        id: 'switch-mods',
        title: `Switch mods ${session.modsOff ? 'on' : 'off'} here`,
        icon: Puzzle,
        run: () => api.mods.switchSession({ id: session.id, on: Boolean(session.modsOff) }),
      }),
    ],
    [
      close,
      ...ifWritable({
        id: 'end',
        title: 'End session',
        icon: Power,
        forRemote: true,
        run: () => confirmAndEndSession(session),
      }),
      ...removalActions([session]),
    ],
  ];
}
