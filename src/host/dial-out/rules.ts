// What the hub that this computer dials may ask of it. Before any rule runs, the gate has checked
// the session and the folders that the input names.
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import { DONE } from '../../contract/fields.ts';
import type { HostClient } from '../../contract/index.ts';
import { installsMod } from '../../core/mods.ts';
import { forbidden } from '../../node/errors.ts';
import { destination } from '../files/access.ts';
import { promptHistory } from '../sessions/message-queue.ts';
import { trashedAs } from '../sessions/trash.ts';
import { browse, offeredCalls, offeredTrash, offeredUpdates, recentFolders } from './listings.ts';
import type { Offer } from './offer.ts';

type Rule<Call> = Call extends (input: infer Input, ...rest: never[]) => PromiseLike<infer Output>
  ? (offer: Offer, input: Input, pass: (input?: Input) => Promise<Output>) => unknown
  : never;

type Name = {
  [Domain in keyof HostClient]: `${Domain}.${keyof HostClient[Domain] & string}`;
}[keyof HostClient];

type Rules = {
  [Each in Name]?: Each extends `${infer Domain extends keyof HostClient}.${infer Procedure}`
    ? Rule<HostClient[Domain][Procedure & keyof HostClient[Domain]]>
    : never;
};

export type AnyRule = (offer: Offer, input: object, pass: Pass) => unknown;
type Pass = () => Promise<unknown>;

export const trustItThere = () =>
  forbidden('A folder can be trusted only on its own computer. Run `ropewalk trust` in it there.');

const asItIs = (_offer: Offer, _input: unknown, pass: Pass) => pass();

/** These belong to the computer's own hub. Every hub says them as it connects. */
const unheeded = () => DONE;

const onRepository =
  (reach: 'checkout' | 'project') =>
  (offer: Offer, { id }: { id: string }, pass: Pass) => {
    const { cwd, sandbox } = offer.session(id);
    if (!sandbox) offer.assertCoversRepository(cwd, reach);
    return pass();
  };

/** Narrower than a session's own reach, which takes in every file that its tools have used. */
async function reaches(offer: Offer, id: string, path: string): Promise<boolean> {
  const { cwd, sandbox } = offer.session(id);
  if (sandbox) return true;
  const real = await destination(resolve(cwd, path)).catch(() => undefined);
  if (real === undefined) return false;
  if (offer.covers(real)) return true;
  const attached = offer.host.attachments.pathsIn(id);
  return (await Promise.all(attached.map((each) => realpath(each).catch(() => '')))).includes(real);
}

async function onFile(offer: Offer, { id, path }: { id: string; path: string }, pass: Pass) {
  if (await reaches(offer, id, path)) return pass();
  throw forbidden(`${path} leads outside the connected folders.`);
}

async function reached<Each>(offer: Offer, id: string, all: Each[], path: (each: Each) => string) {
  const verdicts = await Promise.all(all.map((each) => reaches(offer, id, path(each))));
  return all.filter((_, index) => verdicts[index]);
}

const isFolders = (source: string) => source === 'project' || source === 'local';

const each = (rule: unknown, names: Name[]): Rules =>
  Object.fromEntries(names.map((name) => [name, rule]));

export const RULES: Rules = {
  ...each(asItIs, [
    'conversation.around',
    'conversation.attachment',
    'conversation.export',
    'conversation.find',
    'conversation.later',
    'conversation.output',
    'conversation.page',
    'conversation.watch',
    'folders.findFiles',
    'folders.inspect',
    'goals.cancelContinue',
    'goals.clear',
    'goals.pause',
    'goals.resume',
    'goals.rounds',
    'goals.set',
    'goals.setCheck',
    'handover.deliver',
    'handover.read',
    'handover.release',
    'insights.measure',
    'insights.reconnect',
    'insights.stopTask',
    'insights.switchConnector',
    'insights.taskOutput',
    'insights.watch',
    'lending.use',
    'modUi.act',
    'modUi.clientCode',
    'modUi.clientEvent',
    'modUi.draw',
    'modUi.pane',
    'modUi.reply',
    'modUi.state',
    'kin.confine',
    'kin.halt',
    'kin.rest',
    'machine.awake',
    'machine.doctor',
    'machine.watchAwake',
    'messages.cancel',
    'messages.edit',
    'messages.queue',
    'messages.sendNow',
    'messages.setEditing',
    'messages.shell',
    'messages.upload',
    'previews.list',
    'previews.logs',
    'previews.start',
    'previews.stop',
    'previews.watch',
    'requests.outcome',
    'rewinds.apply',
    'rewinds.list',
    'rewinds.points',
    'sandboxes.download',
    'sandboxes.get',
    'sandboxes.offers',
    'sandboxes.reopen',
    'sandboxes.status',
    'sandboxes.update',
    'sandboxes.watch',
    'sessions.end',
    'sessions.get',
    'sessions.interrupt',
    'sessions.markSeen',
    'sessions.prepare',
    'sessions.remove',
    'sessions.showInApp',
    'sessions.update',
    'sessions.warm',
    'sideChats.ask',
    'sideChats.list',
    'sideChats.remove',
    'sideChats.watch',
    'terminals.close',
    'terminals.list',
    'terminals.open',
    'terminals.read',
    'terminals.resize',
    'terminals.watch',
    'terminals.write',
    'tunnels.open',
    'tunnels.read',
    'tunnels.write',
    'worktrees.get',
  ]),
  ...each(onRepository('checkout'), [
    'changes.branch',
    'changes.commit',
    'changes.hunks',
    'changes.lines',
    'changes.list',
    'changes.openPullRequest',
    'changes.patch',
    'changes.planCommit',
    'changes.pullRequest',
    'changes.push',
    'changes.revert',
    'changes.watch',
  ]),
  ...each(onRepository('project'), ['worktrees.merge', 'worktrees.planMerge', 'worktrees.remove']),
  ...each(onFile, ['files.list', 'files.open', 'files.read', 'files.save']),
  ...each(unheeded, ['control.configure', 'control.retire']),

  'requests.settle': (offer, { id, requestId, answer }, pass) => {
    const { pending } = offer.host.sessions.get(id).approvals;
    const request = pending.find((each) => each.id === requestId);
    if (answer.type === 'deny' || !installsMod(request)) return pass();
    throw forbidden('A mod can be installed only on its own computer. Approve it there.');
  },

  'agents.calls': async (offer, _, pass) => offeredCalls(offer, await pass({ dialled: true })),
  'agents.answer': (_, input, pass) => pass({ ...input, dialled: true }),
  'messages.send': (_, input, pass) => pass({ ...input, dialled: true }),

  'control.keep': (offer, input, pass) => pass({ ...input, ids: offer.among(input.ids) }),
  'control.end': (offer, { ids, archived = [] }, pass) =>
    pass({ ids: offer.among(ids), archived: offer.among(archived) }),

  'sessions.watch': async (offer, _, pass) => offeredUpdates(offer, await pass()),
  'sessions.create': (offer, input, pass) => {
    const { cwd, worktree, sandbox } = input;
    if (worktree) offer.assertCoversRepository(cwd, 'project');
    const { source = { kind: 'folder' } } = sandbox ?? {};
    // The copy takes the repository's history along.
    if (sandbox && source.kind === 'folder') offer.assertCoversRepository(cwd, 'checkout');
    if (source.kind === 'git' && !/^https?:\/\//i.test(source.url)) {
      throw forbidden("From another computer, give the repository's https address.");
    }
    return pass({ ...input, dialled: true });
  },
  'kin.nursery': async (offer, _, pass) => {
    const place = await pass();
    return place.worktree && !offer.coversRepository(place.cwd, 'project')
      ? { ...place, worktree: false }
      : place;
  },
  'sessions.fork': (offer, input, pass) =>
    input.worktree ? onRepository('project')(offer, input, pass) : pass(),
  'sandboxes.admit': (offer, { cwd, start }, pass) => {
    if (start) offer.assertCoversRepository(cwd, 'checkout');
    return pass();
  },
  'sandboxes.bringHome': (offer, { id, cwd }, pass) => {
    const session = offer.session(id);
    const folder = cwd ?? session.sandbox?.home ?? session.cwd;
    offer.assertCovers(folder);
    offer.assertCoversRepository(folder, 'checkout');
    return pass();
  },
  'worktrees.offer': (offer, { cwd }, pass) => {
    offer.assertCoversRepository(cwd, 'project');
    return pass();
  },

  'rewinds.preview': async (offer, _, pass) => {
    const preview = await pass();
    const offered = offer.among(preview.others.map(({ id }) => id));
    return { ...preview, others: preview.others.filter(({ id }) => offered.includes(id)) };
  },

  'files.watch': async (offer, { id, paths }, pass) =>
    pass({ id, paths: await reached(offer, id, paths, (path) => path) }),
  'files.outputs': async (offer, { id }, pass) => {
    const outputs = await pass();
    return { ...outputs, files: await reached(offer, id, outputs.files, ({ path }) => path) };
  },

  'folders.recent': recentFolders,
  'folders.browse': (offer, { path }) => browse(offer, path),
  'folders.trust': () => Promise.reject(trustItThere()),
  'folders.rules': async (offer, _, pass) =>
    (await pass()).filter(({ source, file }) => isFolders(source) && file && offer.covers(file)),
  'folders.revokeRule': (offer, { cwd, source, behavior }, pass) => {
    offer.assertCoversRepository(cwd, 'project');
    if (isFolders(source) && behavior === 'allow') return pass();
    throw forbidden("From another computer, only a folder's own allow rules can be removed.");
  },

  'history.search': (offer, input, pass) => pass({ ...input, among: offer.among(input.among) }),
  'history.usage': async (offer, _, pass) => {
    const usage = await pass();
    const projects = [...new Set(usage.rows.map(({ project }) => project))];
    const offered = new Set(projects.filter((project) => offer.covers(project)));
    return { ...usage, rows: usage.rows.filter(({ project }) => offered.has(project)) };
  },
  'messages.history': (offer, { sessionId }) =>
    promptHistory(offer.host.db, sessionId, offer.among()),
  'trash.list': offeredTrash,
  'trash.restore': (offer, input, pass) =>
    pass({ trashedId: trashedAs(offeredTrash(offer), input.trashedId).id }),
};
