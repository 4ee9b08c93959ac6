import { once } from 'node:events';
import { Duplex, PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { expect, test } from 'vitest';
import { Channel, serveChannel } from './channel.ts';

/** Takes what is written, or with `isFrozen` never does, and never finishes shutting. */
function peer(isFrozen: boolean) {
  return new Duplex({
    read() {},
    write(_chunk, _encoding, done) {
      if (!isFrozen) done();
      this.emit('written');
    },
    final() {},
  });
}

test.each([
  ['has died', false, (stream: Duplex) => stream.push(null)],
  ['has broken its pipe', false, (stream: Duplex) => stream.destroy(new Error('EPIPE'))],
  ['reads nothing, and is hung up on', true, (_: Duplex, channel: Channel) => channel.close()],
])('a channel closes and fails its calls when the sandbox %s', async (_, isFrozen, cut) => {
  const stream = peer(isFrozen);
  const channel = new Channel(stream);
  const outcome = channel.call('ping').catch(String);
  await once(stream, 'written');
  cut(stream, channel);
  await channel.closed;
  expect(await outcome).toContain('was lost');
  expect([channel.isOpen, stream.destroyed]).toEqual([false, true]);
});

type Interrupt = (receiver: Duplex, channel: Channel) => void;

/**
 * Echoes two streams through a channel, and calls `interrupt` once `byteLimit` bytes have reached
 * `side`. Resolves with each call's outcome when both ends have closed.
 */
async function echoUntilInterrupted(
  side: 'host' | 'guest',
  byteLimit: number,
  interrupt: Interrupt,
): Promise<string[]> {
  let remainingBytes = byteLimit;
  const createEnd = (peerSide: 'host' | 'guest'): Duplex =>
    new Duplex({
      read() {},
      write(chunk: Buffer, _encoding, done) {
        const receiver = ends[peerSide];
        setImmediate(() => {
          if (peerSide !== side) receiver.push(chunk);
          else if (remainingBytes > 0) {
            receiver.push(chunk.subarray(0, remainingBytes));
            remainingBytes -= chunk.length;
            if (remainingBytes <= 0) interrupt(receiver, channel);
          }
          done();
        });
      },
      // Like a pipe that nobody reads, it never finishes a shutdown, and its peer sees only EOF.
      final() {},
      destroy(error, done) {
        if (peerSide !== side) setImmediate(() => ends[peerSide].push(null));
        done(error);
      },
    });
  const ends = { host: createEnd('guest'), guest: createEnd('host') };
  const served = serveChannel(ends.guest, {
    echo: (_, stream) => pipeline(stream, new PassThrough(), stream, { end: false }),
  });
  const channel = new Channel(ends.host);
  const outcomes = [1, 2].map(() =>
    channel.call('echo', {}, Buffer.alloc(100_000)).then(String, String),
  );
  await channel.closed;
  ends.guest.push(null);
  await served;
  expect([ends.host.destroyed, ends.guest.destroyed]).toEqual([true, true]);
  return Promise.all(outcomes);
}

const INTERRUPTS: Record<string, Interrupt> = {
  EOF: (receiver) => receiver.push(null),
  'an error': (receiver) => receiver.destroy(new Error('ECONNRESET')),
  'a close': (receiver) => receiver.destroy(),
  'Channel.close': (_, channel) => channel.close(),
};
// Every byte of the handshake and the headers, then offsets throughout the data frames.
const BYTE_LIMITS = [
  ...Array.from({ length: 160 }, (_, index) => index + 1),
  ...Array.from({ length: 40 }, (_, index) => 200 + index * 4999),
];

for (const side of ['host', 'guest'] as const) {
  test.each(Object.entries(INTERRUPTS))(
    `both ends close after %s at any byte that the ${side} receives`,
    async (_, interrupt) => {
      for (const byteLimit of BYTE_LIMITS) {
        const outcomes = await echoUntilInterrupted(side, byteLimit, interrupt);
        expect(outcomes, `byteLimit ${byteLimit}`).toContain(
          'Error: The connection to the sandbox was lost.',
        );
      }
    },
  );
}
