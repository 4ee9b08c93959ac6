// A cloud session's workspace is in its sandbox, so calls about that are passed on to the guest.
import type { hostContract } from '../../contract/index.ts';
import { badRequest, conflict, forbidden, notFound } from '../../node/errors.ts';
import type { Host } from '../host.ts';
import { os } from '../routes/implementer.ts';
import type { Inside } from './sandbox.ts';
import { type CloudSession, isCloud } from './sandboxes.ts';

type Domain = keyof typeof hostContract;
type Input = { id?: unknown; tunnelId?: unknown };
type Call = (input: unknown, options: { signal?: AbortSignal }) => Promise<unknown>;

/** Every domain is named, so that a new one cannot touch a path of the sandbox's by oversight. */
const ANSWERED: Record<Domain, 'here' | 'inside' | 'never'> = {
  sessions: 'here',
  messages: 'here',
  requests: 'here',
  conversation: 'here',
  history: 'here',
  trash: 'here',
  machine: 'here',
  insights: 'here',
  modUi: 'here',
  goals: 'here',
  mods: 'here',
  sideChats: 'here',
  rewinds: 'here',
  sandboxes: 'here',
  agents: 'here',
  kin: 'here',
  control: 'here',
  lending: 'here',
  folders: 'inside',
  changes: 'inside',
  files: 'inside',
  handover: 'inside',
  terminals: 'inside',
  previews: 'inside',
  tunnels: 'inside',
  worktrees: 'never',
};

const VIEW_ONLY = "A cloud session's files are view-only.";

const REFUSED: Record<string, () => Error> = {
  'files.save': () => forbidden(VIEW_ONLY),
  'sessions.fork': () => badRequest('A cloud session cannot be forked.'),
  'sessions.handOver': () => badRequest('A cloud session cannot go on in a terminal.'),
};

/** An open page makes these calls for as long as it is open, with nobody at it. */
const NOT_USE = /\.(watch|read|logs)$/;

/** Looking never starts a sandbox, but waits for one that is starting. */
async function runningInside(session: CloudSession): Promise<Inside> {
  const { place } = session;
  const inside = place.inside ?? (place.isInUse && (await (await place.sandbox()).current()));
  if (!inside) throw conflict('This sandbox has been reclaimed. Reopen it, or send a message.');
  await inside.mirror.shareConversations();
  return inside;
}

async function* whileOpen(events: AsyncIterable<unknown>, onClose: () => void) {
  try {
    yield* events;
  } finally {
    onClose();
  }
}

export function relayToSandboxes(host: Host) {
  const tunnels = new Map<unknown, CloudSession>();

  function sessionOf({ id, tunnelId }: Input): CloudSession | undefined {
    if (typeof id !== 'string') return tunnels.get(tunnelId);
    const record = host.sessions.recordOf(id);
    const session = record?.sandbox && host.sessions.get(record.id);
    return session && isCloud(session) ? session : undefined;
  }

  return os.middleware(async ({ path, next, signal }, given, done) => {
    const [domain, name] = path as [Domain, string];
    const input = (given ?? {}) as Input;
    const session = sessionOf(input);
    if (!session) return next();
    const procedure = `${domain}.${name}`;
    const refusal = REFUSED[procedure];
    if (refusal) throw refusal();
    if (ANSWERED[domain] === 'here') return next();
    if (ANSWERED[domain] === 'never') throw notFound('A cloud session has no worktree.');

    const { guest } = await runningInside(session);
    if (!NOT_USE.test(procedure)) session.place.idle.noteUse();
    const call = (guest.client[domain] as unknown as Record<string, Call>)[name] as Call;
    const answer = await call({ ...input, id: session.record.id }, { signal });
    if (procedure === 'files.open')
      return done({ output: { ...(answer as object), readOnly: VIEW_ONLY } });
    if (procedure !== 'tunnels.open') return done({ output: answer });
    tunnels.set(input.tunnelId, session);
    const forget = () => tunnels.delete(input.tunnelId);
    return done({ output: whileOpen(answer as AsyncIterable<unknown>, forget) });
  });
}
