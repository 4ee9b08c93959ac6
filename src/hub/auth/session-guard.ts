import { LOCAL_HOST, type Mode } from '../../contract/choices.ts';
import type { SandboxWish } from '../../contract/sandboxes.ts';
import type { Session } from '../../contract/sessions.ts';
import { NEEDS_A_PERSON } from '../../contract/wire.ts';
import { parseGoalCommand } from '../../core/goal/command.ts';
import { isOpen } from '../../core/goal/rules.ts';
import { isWider } from '../../core/modes.ts';
import { slashCommandIn } from '../../core/slash-command.ts';
import { forbidden } from '../../node/errors.ts';
import { editsFreely, excessOver } from '../agents/reach.ts';
import type { Hub } from '../hub.ts';
import type { Intercepted } from './caller.ts';

/** What a session's own `ropewalk` commands may do to any session. All else needs a person. */
const HARMLESS = new Set([
  'sessions.list',
  'sessions.get',
  'sessions.wait',
  'sessions.watch',
  'sessions.interrupt',
  'sessions.end',
  'messages.queue',
  'conversation.page',
  'conversation.watch',
  'conversation.output',
  'conversation.export',
  'goals.rounds',
  'rewinds.points',
  'rewinds.list',
  'worktrees.get',
  'history.search',
  'history.usage',
  'sections.list',
  'trash.list',
  'machine.storage',
  'machine.hooks',
  'folders.inspect',
  'folders.rules',
  'machine.doctor',
  'mods.list',
  'hub.status',
  'hub.watch',
  'hub.settings',
]);

/** Allowed as long as the session that is started or driven gets no more than the caller has. */
const DRIVING = new Set(['sessions.create', 'sessions.fork', 'sessions.update', 'messages.send']);

const STARTING = new Set(['sessions.create', 'sessions.fork']);

interface GuardedInput {
  host?: string;
  id?: string;
  cwd?: string;
  mode?: Mode;
  trust?: boolean;
  mods?: boolean;
  extraDirs?: string[];
  text?: unknown;
  goal?: { check?: unknown };
  sandbox?: SandboxWish;
}

/** `/clear` and its other names. */
const CLEARS_CONTEXT = ['clear', 'reset', 'new'];

/** A check runs without approval, and a goal's caps and check are not a session's to drop. */
function oversteps({ goal, text }: GuardedInput, target: Session | undefined): boolean {
  const command = typeof text === 'string' ? parseGoalCommand(text) : undefined;
  const clears = CLEARS_CONTEXT.includes(slashCommandIn(text) ?? '');
  const replacesGoal = (clears || (command && command.type !== 'show')) && isOpen(target?.goal);
  return goal?.check !== undefined || Boolean(replacesGoal);
}

/** A set-up script runs without approval, and each of the others is a way out for the files. */
const opensSandbox = ({ setup, sites, presets, connectors, source }: SandboxWish) =>
  Boolean(setup || sites?.length || presets?.length || connectors?.length) ||
  source?.kind === 'git';

/** The input to go on with, for a call made from inside `caller`; or a refusal. */
function guardSessionCall(
  procedure: string,
  input: GuardedInput,
  caller: Session | undefined,
  target: Session | undefined,
): GuardedInput {
  if (HARMLESS.has(procedure)) return input;
  // A mod can be the user's own check on what sessions do.
  const dropsChecks = input.trust || input.mods === false;
  if (!DRIVING.has(procedure) || !caller || dropsChecks || oversteps(input, target)) {
    throw forbidden(NEEDS_A_PERSON);
  }
  const wider = forbidden(
    'A session cannot start or drive one with wider permissions than its own.',
  );
  if (opensSandbox(input.sandbox ?? {}) && caller.mode !== 'bypassPermissions') throw wider;
  // Its permissions are for its own machine.
  if ((target?.host ?? input.host ?? LOCAL_HOST) !== caller.host)
    throw forbidden('A session cannot start or drive one on another machine.');
  if (target && isWider(target.mode, caller.mode)) throw wider;
  if (target && (isWider(input.mode ?? target.mode, target.mode) || input.extraDirs)) throw wider;

  // The user's settings could make a new session's mode wider than the caller's.
  const mode = input.mode ?? target?.mode ?? (editsFreely(caller.mode) ? 'default' : caller.mode);
  const folders = target
    ? [input.cwd ?? target.cwd, ...target.extraDirs]
    : [input.cwd, ...(input.extraDirs ?? [])];
  if (excessOver(caller, { host: caller.host, mode, folders })) throw wider;
  return procedure === 'sessions.create' ? { ...input, mode } : input;
}

/** A session that the CLI starts is in no session tree, so none of a tree's limits would apply. */
function assertWithinTreeLimits({ families, store }: Hub, callerId: string): void {
  if (families.ledger.get(callerId)) {
    throw forbidden(
      'A session that another one started must use the start_session tool to start more.',
    );
  }
  if (store.settings.childDepth === 0) {
    throw forbidden('childDepth is 0, so a session cannot start another.');
  }
  if (families.standing(callerId).held === 'spend-cap') {
    throw forbidden("This session's spend cap has been reached. Only the user can raise it.");
  }
}

/** An interceptor, so that no procedure, present or future, can be left out. */
export function guardCallsFromSessions(hub: Hub) {
  return async <Call extends Intercepted, Result>({
    next,
    ...call
  }: Call & { next: (call?: Call) => Promise<Result> }): Promise<Result> => {
    const { fromSession } = call.context;
    if (fromSession === undefined) return next();
    const asked = (call.input ?? {}) as GuardedInput;
    async function current(id: string | undefined) {
      if (typeof id !== 'string') return undefined;
      const { link, input } = await hub.locate({ id });
      if (!link.isLocal) return hub.session(id);
      return (await link.client()).sessions.get(input);
    }
    const caller = await current(fromSession).catch(() => undefined);
    const procedure = call.path.join('.');
    const input = guardSessionCall(procedure, asked, caller, await current(asked.id));
    if (caller && STARTING.has(procedure)) assertWithinTreeLimits(hub, caller.id);
    return next({ ...call, input } as unknown as Call);
  };
}
