import { once } from 'node:events';
import { os } from '@orpc/server';
import { onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { DIAL_PATH } from '../../src/contract/wire.ts';
import { LineSocket } from '../../src/node/line-socket.ts';
import { socketStream } from '../../src/node/socket-stream.ts';
import { serveRouter } from './serve-router.ts';
import type { World } from './world.ts';

/** A paired computer in the wrong hands. It answers as `handlers` say, by dotted name, unchecked. */
export async function dialAsRogue(world: World, name: string, handlers: Record<string, any>) {
  const body = JSON.stringify({ code: (await world.api.hosts.pair({ name })).code });
  const { secret } = await (await fetch(world.url + DIAL_PATH, { method: 'POST', body })).json();
  const done = () => ({ ok: true });
  const router = {};
  const all = { 'control.configure': done, 'control.retire': done, ...handlers };
  for (const [procedure, handler] of Object.entries(all)) {
    const [domain, action] = procedure.split('.');
    router[domain] = { ...router[domain], [action]: os.handler(handler) };
  }

  const headers = { authorization: `Bearer ${secret}` };
  const socket = new WebSocket(world.url + DIAL_PATH, { headers });
  const lines = new LineSocket(socketStream(socket));
  onTestFinished(() => lines.close());
  await Promise.all([lines.readHello(), once(socket, 'open')]);
  serveRouter(router, lines);
  await lines.send(JSON.stringify({ ropewalk: 'hello', version: '', identity: '', pid: 1 }));
  return { secret };
}
