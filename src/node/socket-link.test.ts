import { Duplex } from 'node:stream';
import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LIMITS } from '../contract/limits.ts';
import { LineSocket } from './line-socket.ts';
import { createSocketLink } from './socket-link.ts';

const MEGABYTE = 'x'.repeat(1_000_000);
const PAST_THE_LIMIT = LIMITS.unreadCharacters / MEGABYTE.length + 2;
const STREAM = { h: { 'content-type': 'text/event-stream' } };
const [EVENT, ABORT] = [3, 4];

/** A link to a host that says whatever the test has it say. */
function playHost() {
  const heard = [];
  const stream = new Duplex({
    read() {},
    write(line, _, done) {
      heard.push(JSON.parse(line));
      done();
    },
  });
  const socket = new LineSocket(stream);
  const link = createSocketLink(socket);
  async function say(message: object) {
    stream.push(`${JSON.stringify(message)}\n`);
    await tick();
  }
  async function begin() {
    const answer = link.call(['any'], undefined) as Promise<any>;
    await tick();
    const { i } = heard.at(-1);
    const emit = (json) => say({ i, t: EVENT, p: { e: 'message', d: { json } } });
    return { i, answer, emit };
  }
  async function openStream() {
    const { i, answer, emit } = await begin();
    await say({ i, p: STREAM });
    return { i, events: await answer, emit };
  }
  return { heard, socket, say, begin, openStream };
}

test('the stream that is furthest behind is cut, and one that is read goes on', async () => {
  const host = playHost();
  const [read, stalled] = [await host.openStream(), await host.openStream()];
  for (let count = 0; count < PAST_THE_LIMIT; count++) {
    await Promise.all([stalled.emit(MEGABYTE), read.emit('First'), read.emit(count)]);
    await read.events.next();
    expect((await read.events.next()).value).toBe(count);
  }
  await expect(stalled.events.next()).rejects.toMatchObject({ code: 'SERVICE_UNAVAILABLE' });
  expect(host.heard.filter(({ t }) => t === ABORT)).toEqual([{ i: stalled.i, t: ABORT }]);

  await read.emit(MEGABYTE.repeat(PAST_THE_LIMIT));
  await read.emit('After a long one');
  await read.events.next();
  expect((await read.events.next()).value).toBe('After a long one');
});

test('what nobody would ever read is not kept, and nonsense ends the link', async () => {
  const host = playHost();
  const { i, answer, emit } = await host.begin();
  await emit('Before the answer');
  await host.say({ i, p: STREAM });
  await emit('After it');
  expect((await (await answer).next()).value).toBe('After it');

  await host.say({});
  await host.socket.closed;
});
