// The fixture holds the lines that version 0.1.0's hub and host code exchanged for these calls.
// While both ends still write exactly those, either can be replaced by that version.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { duplexPair } from 'node:stream';
import { os } from '@orpc/server';
import { expect, test } from 'vitest';
import { createRpcClient } from '../src/core/rpc-client.ts';
import { conflict, unavailable } from '../src/node/errors.ts';
import { type LineEvent, LineSocket } from '../src/node/line-socket.ts';
import { createSocketLink } from '../src/node/socket-link.ts';
import { serveRouter } from './rig/serve-router.ts';

test('hub and host exchange the same messages as the first release', async () => {
  const cancelled = Promise.withResolvers<void>();
  const procedures = {
    echo: os.handler(({ input }) => input),
    fail: os.handler(() => Promise.reject(conflict('Already answered.'))),
    count: os.handler(async function* () {
      yield* [{ count: 1 }, { count: 2 }];
    }),
    interrupt: os.handler(async function* () {
      yield 'first';
      throw unavailable('The host went away.', 'host-away');
    }),
    hang: os.handler(async function* ({ signal }) {
      signal.addEventListener('abort', () => cancelled.resolve());
      yield 'first';
      await cancelled.promise;
    }),
  };
  const [hub, host] = duplexPair().map((stream) => new LineSocket(stream));
  const messages: object[] = [];
  for (const [from, receiver] of Object.entries({ hub: host, host: hub })) {
    receiver.addEventListener('message', (event) => {
      messages.push({ from, message: JSON.parse((event as LineEvent).data) });
    });
  }
  serveRouter({ sample: procedures }, host);
  const link = createSocketLink(hub);
  const { sample } = createRpcClient<any>(link.call.bind(link));

  const input = { text: 'é\n', list: [1, null] };
  expect(await sample.echo(input)).toEqual(input);
  await expect(sample.fail({})).rejects.toMatchObject({
    code: 'CONFLICT',
    message: 'Already answered.',
  });
  await expect(sample.unknown({})).rejects.toMatchObject({
    code: 'NOT_FOUND',
    message: 'Not Found',
  });
  expect(await Array.fromAsync(await sample.count())).toEqual([{ count: 1 }, { count: 2 }]);
  await expect(Array.fromAsync(await sample.interrupt({}))).rejects.toMatchObject({
    code: 'SERVICE_UNAVAILABLE',
    data: 'host-away',
  });
  const events = await sample.hang({});
  expect((await events.next()).value).toBe('first');
  await events.return();
  await cancelled.promise;

  const fixture = readFileSync(join(import.meta.dirname, 'fixtures/released-rpc.jsonl'), 'utf8');
  expect(messages).toEqual(
    fixture
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
});
