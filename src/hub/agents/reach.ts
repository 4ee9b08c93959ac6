// Who may reach whom, and when that takes a person. For the agent's tools and its commands alike.

import { LOCAL_HOST, type Mode } from '../../contract/choices.ts';
import type { Session } from '../../contract/sessions.ts';
import { isWider } from '../../core/modes.ts';

type Kin = Pick<Session, 'id' | 'parentId' | 'projectId'>;

/** Modes in which Claude changes files in its folders without asking. */
export const editsFreely = (mode: Mode) => isWider(mode, 'default');

const atMostAsking = (mode: Mode): Mode => (editsFreely(mode) ? 'default' : mode);

/** One of the two started the other. */
export const areFamily = (one: Kin, other: Kin) =>
  one.parentId === other.id || other.parentId === one.id;

export const shareProject = (one: Kin, other: Kin) =>
  one.projectId !== null && one.projectId === other.projectId;

/** A session during one turn. `isLimited`: the turn acts for a remote device. */
export type CallingSession = Session & { isLimited?: boolean };

/** What a session cannot reach does not exist for it. */
export function mayReach(caller: CallingSession, target: Session): boolean {
  if (caller.id === target.id) return true;
  if (caller.isLimited && !target.remoteControl) return false;
  return !caller.sandbox || areFamily(caller, target) || shareProject(caller, target);
}

/** Reading `target` would give the caller's machine data from another, which needs approval. */
export const crossesMachines = (caller: Session, target: Session): boolean =>
  caller.host !== LOCAL_HOST && caller.host !== target.host && target.parentId !== caller.id;

/** A sandbox's mode holds only inside it, and another machine's word only on that machine. */
export function modeToward(caller: Session, host: string): Mode {
  const isBelieved = !caller.sandbox && (caller.host === host || caller.host === LOCAL_HOST);
  return isBelieved ? caller.mode : atMostAsking(caller.mode);
}

interface Work {
  host: string;
  mode: Mode;
  folders: (string | undefined)[];
}

/** What that work may do and the caller may not, in words, if anything. */
export function excessOver(caller: Session, { host, mode, folders }: Work): string | undefined {
  const own = modeToward(caller, host);
  if (isWider(mode, own)) return `has wider permissions (${mode})`;
  if (!editsFreely(mode)) return undefined;
  if (host !== caller.host) return `changes files on ${host} without asking`;
  const ownFolders = new Set<string | undefined>([caller.cwd, ...caller.extraDirs]);
  const strays = own !== 'bypassPermissions' && folders.some((each) => !ownFolders.has(each));
  return strays ? 'changes files in other folders without asking' : undefined;
}

/** Why a person must allow a message from the one to the other, if so. */
export function drivingProblem(caller: Session, target: Session): string | undefined {
  // Its reports reach its parent anyway, and a project starts its threads as they are.
  if (caller.parentId === target.id) return undefined;
  if (caller.role === 'project' && target.parentId === caller.id) return undefined;
  // A child's worktree is of its parent's making.
  const folders = target.parentId === caller.id ? [] : [target.cwd, ...target.extraDirs];
  const mode = target.sandbox ? atMostAsking(target.mode) : target.mode;
  return excessOver(caller, { host: target.host, mode, folders });
}
