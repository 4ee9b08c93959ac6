import { readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { followConversation } from '../../src/client/follow.ts';
import { untilAnswered } from '../../src/client/retry.ts';
import {
  applyUpdate,
  type ConversationView,
  splitSteps,
} from '../../src/core/conversation-view.ts';
import { Wakeup } from '../../src/node/wakeup.ts';
import type { World } from './world.ts';

/** Starts a session in the project, and follows it as a page would. */
export async function startSession(world: World, text?: string, options: object = {}) {
  const { id } = await world.api.sessions.create({ cwd: world.project, text, ...options });
  return followSession(world, id);
}

export async function followSession(world: World, id: string) {
  const { api } = world;
  const stop = new AbortController();
  const updated = new Wakeup();
  onTestFinished(() => stop.abort());

  const session = {
    id,
    view: undefined as unknown as ConversationView,
    /** Why the hub stopped showing it. */
    refusal: undefined as Error | undefined,
    /** Resolves once the followed copy passes `check`. */
    async until(check: (view: ConversationView) => unknown) {
      while (!session.view || !check(session.view)) await updated.next();
      return session.view;
    },
    sees: (text: string) => session.until(({ items }) => items.some((i) => i.text.includes(text))),
    /** Waits until it stops working, and the followed copy says so too. */
    async settled() {
      const { session: now } = await untilAnswered(() => api.sessions.wait({ id }));
      await session.until(
        (view) =>
          view.session.state !== 'working' &&
          view.session.lastActivityAt >= now.lastActivityAt &&
          view.session.pending[0]?.id === now.pending[0]?.id,
      );
      return now;
    },
    send: async (text: string) => (await api.messages.send({ id, text })).messageId,
    async ask(text: string) {
      await session.send(text);
      return session.settled();
    },
    /** Waits for a request, and settles it. */
    async answer(answer: any = { type: 'allow' }) {
      const [request] = (await session.until((view) => view.session.pending[0])).session.pending;
      await api.requests.settle({ id, requestId: request.id, answer });
      await session.until((view) => view.session.pending[0]?.id !== request.id);
      return request;
    },
    ofKind: (kind: string) => session.view.items.filter((item) => item.kind === kind),
    texts: (kind: string) => session.ofKind(kind).map((item) => item.text),
  };
  followConversation(
    api,
    id,
    (update) => {
      session.view = applyUpdate(session.view, update);
      updated.notify();
    },
    stop.signal,
  ).catch((error) => {
    session.refusal = error;
  });
  await session.until(() => true);
  return session;
}

export type FollowedSession = Awaited<ReturnType<typeof followSession>>;

/** Items in the shape of `show --json`. */
function nested(items) {
  const { main, steps } = splitSteps(items);
  const nest = ({ key: _, ...item }: any) => ({ ...item, steps: steps.get(item.id)?.map(nest) });
  return main.map(nest);
}

/** Stops the host, so that the next one must read the disk, and compares that with the stream. */
export async function expectSameAfterRestart(world: World, session: FollowedSession) {
  const streamed = nested(session.view.items);
  const hostPid = async () => (await world.api.hub.status()).hosts[0].pid;
  const first = await hostPid();
  process.kill(first);
  await expect.poll(hostPid).not.toBeOneOf([first, null]);
  expect((await world.json('show', session.id)).items).toEqual(streamed);
}

/** A zombie is not. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The pid that a command wrote to a file in the project, once it has. */
export async function pidIn(world: World, file: string) {
  await expect.poll(() => world.read(file)).toMatch(/^\d+\n/);
  return Number(world.read(file));
}
