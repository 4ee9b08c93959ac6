// The tools with which a session looks after the others.
import type { QueuedMessage } from '../../contract/messages.ts';
import type { Session } from '../../contract/sessions.ts';
import { formatAge, oneLine } from '../../core/format.ts';
import { inertJson } from '../../core/inert-json.ts';
import { isWider } from '../../core/modes.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { whyQueued } from '../families/view.ts';
import type { Hub } from '../hub.ts';
import { localWorkProblem } from '../projects/local-work.ts';
import { search } from '../routes/history.ts';
import { fileSessions } from '../sessions/file-sessions.ts';
import type { Call } from './agent-calls.ts';
import { deliver } from './deliver.ts';
import { listing, sessionLine, UNTRUSTED } from './listing.ts';
import { crossesMachines, drivingProblem, mayReach, modeToward, shareProject } from './reach.ts';
import { reading, speakerOf } from './reading.ts';
import { targetOf } from './target.ts';

const HITS = 20;

const named = ({ title }: Session) => `“${oneLine(title, 80)}”`;

/** A project goes by reports, and what tools saw outside a sandbox stays outside. */
const seesSteps = (caller: Session, target: Session) =>
  caller.id === target.id || (caller.role !== 'project' && (!caller.sandbox || !!target.sandbox));

/** As its host has it this moment, if that can be asked. */
async function current(hub: Hub, session: Session): Promise<Session> {
  const link = hub.hosts.get(session.host);
  if (session.waiting?.isAll || !(link.isLocal || link.isConnected)) return session;
  return link.own(await (await link.client()).sessions.get({ id: session.id }));
}

const OTHER_MACHINES_NOTE =
  'Sessions on other machines are left out. `otherMachines: true` asks the user to include them.';

/** The sessions that a list or a search covers, and a note for Claude if some were excluded. */
function selectScope(hub: Hub, call: Call<'list_sessions' | 'search_sessions'>, verb: string) {
  const { caller, input } = call;
  const reachable = hub.sessions.all().filter((session) => mayReach(caller, session));
  const withoutApproval = reachable.filter((session) => !crossesMachines(caller, session));
  if (withoutApproval.length === reachable.length) return { sessions: reachable, notes: [] };
  if (!input.otherMachines) return { sessions: withoutApproval, notes: [OTHER_MACHINES_NOTE] };
  call.needApproval(`${verb} the sessions on other machines? The result goes to ${caller.host}.`);
  return { sessions: reachable, notes: [] };
}

/** Resolves `id`, and requires approval if access to that session crosses machines. */
function authorizeTarget(
  hub: Hub,
  call: Pick<Call<'read_session'>, 'caller' | 'needApproval'>,
  id: string,
  verb: string,
): Session {
  const { caller } = call;
  const target = targetOf(hub, caller, id);
  if (crossesMachines(caller, target)) {
    call.needApproval(
      `${verb} ${named(target)} on ${target.host} from a session on ${caller.host}?`,
    );
  }
  return target;
}

function list(hub: Hub, call: Call<'list_sessions'>): string {
  const { sessions, notes } = selectScope(hub, call, 'List');
  const links = notes.length > 0 ? [] : hub.hosts.all();
  const away = links.flatMap((link) => (link.isConnected ? [] : link.name));
  const text = listing({ caller: call.caller, sessions, away, now: Date.now() }, call.input);
  return [text, ...notes].join('\n');
}

async function read(hub: Hub, call: Call<'read_session'>): Promise<string> {
  const { caller, input } = call;
  const target = authorizeTarget(hub, call, input.id, 'Read');
  const head = [UNTRUSTED, sessionLine(target, Date.now())];
  if (target.waiting?.isAll) return [...head, 'It has not started yet.'].join('\n');
  const client = await hub.hosts.get(target.host).client();
  const source = { client, id: target.id, withSteps: seesSteps(caller, target) };
  return [...head, ...(await reading(source, input))].join('\n');
}

async function find(hub: Hub, call: Call<'search_sessions'>): Promise<string> {
  const { caller, input } = call;
  const { query, before, id } = input;
  const isInScope = (session: Session) =>
    session.id !== caller.id && (caller.role !== 'project' || shareProject(caller, session));
  const { sessions, notes } = id
    ? { sessions: [authorizeTarget(hub, call, id, 'Search')], notes: [] }
    : selectScope(hub, call, 'Search');
  const scope = id ? sessions : sessions.filter(isInScope);
  const among = new Map(scope.map((session) => [session.id, session]));
  const wanted = { query, before, among: [...among.keys()], limit: HITS, wait: true };
  const { hits, next, missing = [] } = await search(hub, wanted);
  const lines = hits.flatMap((hit) => {
    const session = among.get(hit.sessionId);
    if (!session || (hit.kind === 'tool' && !seesSteps(caller, session))) return [];
    const where = { id: session.id, title: oneLine(session.title, 100), item: hit.itemId };
    const when = formatAge(hit.at, Date.now());
    return inertJson({ ...where, by: speakerOf(hit), when, text: oneLine(hit.snippet, 300) }, 0);
  });
  const unasked = missing.filter((name) => scope.some(({ host }) => host === name));
  return [
    lines.length > 0 ? UNTRUSTED : 'Nothing matches.',
    ...lines,
    ...(unasked[0] ? [`Not searched, with no answer: ${unasked.join(', ')}.`] : []),
    ...notes,
    ...(next ? [`For more, give before: "${next}".`] : []),
  ].join('\n');
}

function fateOf(target: Session, status: QueuedMessage['status'] | undefined): string {
  if (status === 'waiting') return `It waits for the machine ${target.host} to be back.`;
  if (status === 'held') return 'Its queue is on hold, so it waits until the user releases that.';
  if (status !== 'queued') {
    return target.pid === null ? 'It was not running, and starts to read it.' : 'It reads it now.';
  }
  return target.state === 'needs-you'
    ? 'It waits for the user, and this does not answer it. It reads it after its turn.'
    : 'It is busy, and reads it after its turn.';
}

async function statusOf(hub: Hub, { id, host }: Session, messageId: string) {
  const listed = hub.sessions.get(id);
  const isIt = (message: QueuedMessage) => message.id === messageId;
  if (listed && hub.outbox.queueOf(listed).some(isIt)) return 'waiting';
  const client = await hub.hosts.get(host).client();
  return (await client.messages.queue({ id })).find(isIt)?.status;
}

async function fateNow(hub: Hub, target: Session, messageId: string): Promise<string> {
  const { families } = hub;
  const rootId = families.ledger.rootOf(target.id);
  const isInMail = () => families.ledger.mail(rootId).some((each) => each.messageId === messageId);
  if (isInMail()) await families.review(rootId);
  if (isInMail()) return `It is queued: ${whyQueued(hub, rootId).toLowerCase()}.`;
  return fateOf(target, await statusOf(hub, target, messageId));
}

async function message(hub: Hub, call: Call<'message_session'>): Promise<string> {
  const { id: messageId, caller, input } = call;
  const target = await current(hub, targetOf(hub, caller, input.id));
  if (target.id === caller.id) throw badRequest('That is this session.');
  if (target.readOnly) throw conflict(`Not sent. ${target.readOnly}`);
  const from = hub.agents.chatter.admit(call, target, messageId);
  const problem = drivingProblem(caller, target) ?? (await localWorkProblem(hub, call, target));
  if (problem) call.needApproval(`Send this to ${named(target)}? That session ${problem}.`);
  if (caller.isLimited) hub.limitedTurns.recordLimitedInput(target.id, messageId);
  await deliver(hub, { to: target.id, messageId, text: input.text, from });
  // It is sent, whatever becomes of this question.
  const fate = await fateNow(hub, target, messageId).catch(() => '');
  const revived = target.archived ? ' It was archived, and is in the list again.' : '';
  return `Sent to ${named(target)}. ${fate}${revived}`;
}

async function rename(hub: Hub, call: Call<'rename_session'>): Promise<string> {
  const { input } = call;
  const target = authorizeTarget(hub, call, input.id, 'Rename');
  if (target.waiting?.isAll) throw conflict(`${named(target)} has not started yet.`);
  const title = input.title.replace(/\s+/g, ' ');
  await hub.projectEditor.renameWithConversation(target.id, title, false);
  const { link, client } = await hub.route({ id: target.id });
  const renamed = link.own(await client.sessions.update({ id: target.id, title }));
  return `Renamed ${named(target)} to ${named(renamed)}.`;
}

const hasWork = ({ state, queued, waiting, goal }: Session) =>
  !['idle', 'done', 'failed'].includes(state) ||
  queued > 0 ||
  !!waiting ||
  goal?.status === 'active';

async function archive(hub: Hub, call: Call<'archive_session'>): Promise<string> {
  const { caller, input } = call;
  const target = await current(hub, targetOf(hub, caller, input.id));
  const done = `Archived ${named(target)}. The user can restore it.`;
  if (target.archived) return done;
  const refusal = (why: string) => conflict(`Not archived: ${named(target)} ${why}.`);
  if (target.role === 'project') throw refusal("is a project's conversation");
  if (target.state === 'unreachable') throw refusal('is on a machine that cannot be reached');
  if (hasWork(target)) throw refusal('has work that runs or waits');
  if (hub.sessions.all().some((each) => each.parentId === target.id && hasWork(each))) {
    throw refusal('has started sessions that are still at work');
  }
  if (isWider('auto', modeToward(caller, target.host))) {
    call.needApproval(`Archive ${named(target)}? Its terminals and servers are ended.`);
  }
  await fileSessions(hub, [target.id], { archived: true });
  return done;
}

export function handleSessionTools(hub: Hub): void {
  hub.agents.handle('list_sessions', (call) => list(hub, call));
  hub.agents.handle('read_session', (call) => read(hub, call));
  hub.agents.handle('search_sessions', (call) => find(hub, call));
  hub.agents.handle('message_session', (call) => message(hub, call));
  hub.agents.handle('rename_session', (call) => rename(hub, call));
  hub.agents.handle('archive_session', (call) => archive(hub, call));
}
