import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { connect } from '../src/client/connection.ts';
import { startRopewalk } from './rig/start.ts';

test("a client sends no token to another listener on the hub's port, and reconnects to the hub", async () => {
  const world = await startRopewalk();
  const { url, token } = world;
  const connection = connect({ url, token, WebSocket: WebSocket as any });
  onTestFinished(() => connection.close());
  const { pid } = await connection.api.hub.status();
  await world.stopHub();

  const requests: string[] = [];
  const otherServer = createServer((request, response) => {
    requests.push(JSON.stringify([request.url, request.headers]));
    response.end('{"id":"other","key":"other","proof":"00"}');
  });
  await once(otherServer.listen(Number(new URL(url).port), '127.0.0.1'), 'listening');
  onTestFinished(() => void otherServer.close());
  await expect.poll(() => requests.length).toBeGreaterThan(3);
  expect(requests.join()).not.toContain(token);
  otherServer.close().closeAllConnections();

  await world.startHub();
  expect((await connection.api.hub.status()).pid).not.toBe(pid);
});
