import { onTestFinished } from 'vitest';
import WebSocket from 'ws';
import { connect } from '../../src/client/connection.ts';
import type { World } from './world.ts';

/** The API as a device that is not paired as owner. */
export async function pairPhone(world: World) {
  const { code } = await world.api.devices.pair({ role: 'remote' });
  const body = JSON.stringify({ code });
  const { token } = await (await fetch(`${world.url}/sign-in`, { method: 'POST', body })).json();
  const connection = connect({ url: world.url, token, WebSocket: WebSocket as any });
  onTestFinished(() => connection.close());
  return connection.api;
}
