// What a device that is not paired as owner may do. A procedure that is not named here is refused.
import { REMOTE_COMMANDS } from '../../contract/choices.ts';
import { parseGoalCommand } from '../../core/goal/command.ts';
import { isOpen } from '../../core/goal/rules.ts';
import { slashCommandIn } from '../../core/slash-command.ts';
import { forbidden, notFound } from '../../node/errors.ts';
import type { Hub } from '../hub.ts';
import { resolveSession } from '../sessions/resolve.ts';
import { canSee, type Intercepted } from './caller.ts';

/** These name no session. Their handlers give each caller only what it can see. */
const FOR_ANY_DEVICE = new Set([
  'devices.me',
  'hub.status',
  'hub.watch',
  'history.search',
  'messages.upload',
  'notifications.list',
  'notifications.look',
  'notifications.pushKey',
  'notifications.shown',
  'notifications.subscribe',
  'notifications.subscriptions',
  'notifications.test',
  'notifications.unsubscribe',
  'notifications.watch',
  'projects.list',
  'sessions.list',
  'sessions.watch',
]);

/** Reading, messaging, answering, approving, goals and stopping. */
const ON_ITS_SESSIONS = new Set([
  'changes.branch',
  'changes.hunks',
  'changes.lines',
  'changes.list',
  'changes.watch',
  'conversation.around',
  'conversation.attachment',
  'conversation.export',
  'conversation.find',
  'conversation.later',
  'conversation.output',
  'conversation.page',
  'conversation.watch',
  'families.dismissSuggestion',
  'families.get',
  'families.startSuggestion',
  'families.stop',
  'families.stopChild',
  'families.watch',
  'goals.cancelContinue',
  'goals.clear',
  'goals.pause',
  'goals.resume',
  'goals.rounds',
  'goals.set',
  'insights.stopTask',
  'insights.taskOutput',
  'insights.watch',
  'messages.cancel',
  'messages.edit',
  'messages.queue',
  'messages.send',
  'messages.sendNow',
  'messages.setEditing',
  'modUi.act',
  'modUi.clientCode',
  'modUi.clientEvent',
  'modUi.draw',
  'modUi.pane',
  'modUi.reply',
  'modUi.state',
  'requests.settle',
  'sessions.get',
  'sessions.interrupt',
  'sessions.markSeen',
  'sessions.wait',
  'sessions.warm',
  'sessions.end',
]);

/** These put a device's own words into a running or queued turn. `messages.send` has its own record. */
const ALTERS_TURNS = new Set([
  'goals.set',
  'messages.edit',
  'messages.sendNow',
  'modUi.act',
  'modUi.clientEvent',
  'modUi.reply',
  'requests.settle',
]);

/** On a project whose conversation it can see. */
const ON_ITS_PROJECTS = new Set([
  'library.list',
  'library.read',
  'library.status',
  'library.watch',
  'memory.get',
  'memory.history',
  'memory.watch',
  'projects.get',
  'projects.pause',
  'projects.resolve',
  'projects.resume',
  'projects.threads',
  'projects.watch',
]);

interface GuardedInput {
  project?: unknown;
  id?: unknown;
  check?: unknown;
  text?: unknown;
  answer?: { type?: unknown; always?: unknown };
}

const isStream = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value;

/** Follows whether a device may see a session. Its signal aborts when that ends, or on `stop`. */
function watchAccess(hub: Hub, id: string, until: AbortSignal | undefined) {
  const over = new AbortController();
  const stop = () => over.abort();
  const holds = () => canSee('remote', hub.sessions.get(id));
  until?.addEventListener('abort', stop, { signal: over.signal });
  void (async () => {
    while (holds() && !over.signal.aborted) await hub.sessions.changed.next(over.signal);
    stop();
  })();
  function assert(): void {
    if (!holds()) throw notFound('This session is no longer connected to Remote Control.');
  }
  return { signal: over.signal, stop, assert };
}

async function* whileAllowed(
  stream: AsyncIterable<unknown>,
  access: ReturnType<typeof watchAccess>,
) {
  try {
    for await (const event of stream) {
      access.assert();
      yield event;
    }
  } finally {
    access.stop();
    access.assert();
  }
}

/** The session that decides a call, and the field that names it. A refusal tells nothing of others. */
async function subjectOf(hub: Hub, input: GuardedInput, isOnProject: boolean) {
  const isSeen = (id: string) => canSee('remote', hub.sessions.get(id));
  const ref = String(isOnProject ? input.project : input.id);
  if (!isSeen(ref)) await hub.sessions.untilListed();
  if (isOnProject) {
    const project = hub.projects.get(ref) ?? hub.projects.named(ref);
    if (project && isSeen(project.sessionId))
      return { id: project.sessionId, named: { project: project.id } };
    throw notFound(`There is no project "${ref}" connected to Remote Control.`);
  }
  const session = resolveSession(hub.sessions, ref, ({ id }) => isSeen(id));
  if (!session) throw notFound(`No session connected to Remote Control has the id "${ref}".`);
  return { id: session.id, named: { id: session.id } };
}

/** A new goal replaces the open one, and this device could not give it that goal's check. */
function assertKeepsCheck(hub: Hub, id: string, procedure: string, { text }: GuardedInput): void {
  const command = typeof text === 'string' ? parseGoalCommand(text) : undefined;
  const setsGoal = procedure === 'goals.set' || command?.type === 'set';
  const goal = hub.sessions.get(id)?.goal;
  if (!setsGoal || !isOpen(goal) || goal?.check === undefined) return;
  throw forbidden(
    'A new goal would drop the check of the current one, which only an owner can set. To go on without a check, clear the goal first.',
  );
}

/** An interceptor, so that no procedure, present or future, can be left out. */
export function guardCallsFromDevices(hub: Hub) {
  return async <Call extends Intercepted, Result>({
    next,
    ...call
  }: Call & { next: (call?: Call) => Promise<Result> }): Promise<Result> => {
    const procedure = call.path.join('.');
    if (call.context.caller.role === 'owner' || FOR_ANY_DEVICE.has(procedure)) return next();
    const input = (call.input ?? {}) as GuardedInput;
    const isOnProject = ON_ITS_PROJECTS.has(procedure);
    // A saved rule would reach every session in the folder.
    if (!(isOnProject || ON_ITS_SESSIONS.has(procedure)) || input.answer?.always) {
      throw forbidden('This needs a device that is paired as owner.');
    }
    if (input.check !== undefined) {
      throw forbidden('A check runs without approval, so only an owner can set one.');
    }

    const command = slashCommandIn(input.text);
    if (command && !REMOTE_COMMANDS.includes(command)) {
      throw forbidden(`/${command} needs a device that is paired as owner. Ask for it in words.`);
    }

    const { id, named } = await subjectOf(hub, input, isOnProject);
    assertKeepsCheck(hub, id, procedure, input);
    if (ALTERS_TURNS.has(procedure) && input.answer?.type !== 'allow') {
      hub.limitedTurns.recordLimitedInput(id);
    }
    const access = watchAccess(hub, id, call.signal);
    const scoped = { ...call, input: { ...input, ...named }, signal: access.signal };
    let output: Result | undefined;
    try {
      output = await next(scoped as unknown as Call);
      return isStream(output) ? (whileAllowed(output, access) as Result) : output;
    } finally {
      if (!isStream(output)) access.stop();
      access.assert();
    }
  };
}
