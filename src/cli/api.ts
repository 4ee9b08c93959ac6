import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Api } from '../contract/index.ts';
import { FROM_SESSION_HEADER, HOST_AWAY, RPC_PATH } from '../contract/wire.ts';
import { createRpcClient } from '../core/rpc-client.ts';
import { type HubAddress, readHubAddress } from '../node/addresses.ts';
import { errorCode, readJson, readText } from '../node/files.ts';
import { paths } from '../node/paths.ts';

/** An error that the hub answered with, or `NOT_RUNNING`. */
export class HubError extends Error {
  readonly code: string;
  readonly data: unknown;

  constructor({ code, message, data }: { code: string; message: string; data?: unknown }) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

const notRunning = (message = 'Ropewalk is not running. Start it with `ropewalk`.') =>
  new HubError({ code: 'NOT_RUNNING', message });

export const isNotRunning = (error: unknown): boolean => errorCode(error) === 'NOT_RUNNING';

export function runningHub(): HubAddress & { token: string } {
  const address = readHubAddress();
  if (!address && readText(paths.hubAddress) !== undefined && !readJson(paths.hubAddress)) {
    throw notRunning(
      `${paths.hubAddress} is damaged. If Ropewalk runs, end its process; \`ropewalk\` then writes it anew.`,
    );
  }
  if (!address) throw notRunning();
  return { ...address, token: readText(paths.token)?.trim() ?? '' };
}

/** Tells the hub that this command runs inside a session. */
export function getSessionHeaders(): Record<string, string> {
  const fromSession = process.env.ROPEWALK_SESSION;
  return fromSession ? { [FROM_SESSION_HEADER]: fromSession } : {};
}

async function call(path: string[], input: unknown): Promise<unknown> {
  const { url, token } = runningHub();
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    ...getSessionHeaders(),
  };
  const address = `${url}${RPC_PATH}/${path.join('/')}`;
  return new Promise((resolve, reject) => {
    request(address, { method: 'POST', headers, agent: false }, (response) => {
      json(response).then((body) => {
        const value = (body as { json?: unknown }).json;
        if (response.statusCode === 200) resolve(value);
        else reject(new HubError((value ?? body) as HubError));
      }, reject);
    })
      .on('error', (error) => {
        const message = 'The connection to Ropewalk was lost.';
        const refused = errorCode(error) === 'ECONNREFUSED';
        reject(refused ? notRunning() : new HubError({ code: 'SERVICE_UNAVAILABLE', message }));
      })
      .end(JSON.stringify({ json: input }));
  });
}

/**
 * The contract over plain `node:http`. oRPC's own client loads `fetch`, which alone takes half the
 * time that a command may. Streams need `liveConnection`.
 */
export const api = createRpcClient<Api>(call);

const PATIENCE_MS = 15_000;

/** Repeats a call that is safe to repeat while the hub or its host restarts under it. */
export async function persistently<T>(attempt: () => Promise<T>): Promise<T> {
  let giveUpAt: number | undefined;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      const wasCut = errorCode(error) === 'SERVICE_UNAVAILABLE';
      // The hub has done its own waiting for that host.
      if (error instanceof HubError && error.data === HOST_AWAY) throw error;
      if (!wasCut && !(isNotRunning(error) && giveUpAt)) throw error;
      giveUpAt ??= Date.now() + PATIENCE_MS;
      if (Date.now() > giveUpAt) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
