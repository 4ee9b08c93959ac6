// Every connection that leaves for a sandbox is made here, to addresses that were checked here.
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type LookupFunction, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { SecureContextOptions } from 'node:tls';
import { LIMITS } from '../../../contract/limits.ts';
import { readHubAddress } from '../../../node/addresses.ts';
import { bracketed, canonical, isLoopback, isPublic } from '../../../node/ip-addresses.ts';
import { encrypt } from './encryption.ts';
import { Refused, Unfit } from './refusal.ts';
import { type Target, targetOf } from './sites.ts';
import { proxyFor, proxyHeaders } from './upstream-proxy.ts';
import { userVariables } from './user-variables.ts';

export type Resolver = (name: string) => Promise<string[]>;

export interface Destination extends Target {
  /** `tls`: the filter encrypts. `tunnel`: the bytes are the sandbox's own. */
  kind: 'plain' | 'tls' | 'tunnel';
  /** Why it may be reached. Connections are shared only among requests with the same ground. */
  ground: 'model' | 'repository' | 'listed';
  /** Whether it may still be reached. */
  isAllowed(): boolean;
  /** Whether the user named this address, which is not a public one. */
  isNamed(address: string): boolean;
  /** A client certificate. */
  identity?: SecureContextOptions;
}

const CONNECT_MS = 30_000;

const systemResolver: Resolver = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => address);

function isThisMachine(address: string): boolean {
  const own = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  return isLoopback(address) || own.some((each) => canonical(each.address) === address);
}

function refusalOf(destination: Destination, addresses: string[]): Refused | undefined {
  const hub = readHubAddress();
  const isHubPort = hub && targetOf(new URL(hub.url)).port === destination.port;
  if (isHubPort && addresses.some(isThisMachine)) {
    return new Refused(destination, "That is Ropewalk's own port, which no sandbox can be given.");
  }
  const address = addresses.find(
    (each) => (!isPublic(each) || isThisMachine(each)) && !destination.isNamed(each),
  );
  if (address === undefined) return undefined;
  return new Refused(
    { host: address, port: destination.port },
    `${destination.host} leads to this private address, which has to be allowed by itself.`,
  );
}

async function tunnelThrough(socket: Socket, proxy: URL, { host, port }: Target): Promise<void> {
  const path = `${bracketed(host)}:${port}`;
  const headers = { host: path, ...proxyHeaders(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket });
  const [answer, , early] = (await once(asking.end(), 'connect')) as [
    IncomingMessage,
    Socket,
    Buffer,
  ];
  if (answer.statusCode !== 200) throw new Error(`Your proxy answered ${answer.statusCode}.`);
  socket.unshift(early);
}

const answeringWith =
  (addresses: string[]): LookupFunction =>
  (_name, _options, answer) => {
    const all = addresses.map((address) => ({ address, family: isIP(address) }));
    setImmediate(answer, null, all);
  };

export class Dialer {
  readonly #resolve: Resolver;
  readonly #open = new Map<Socket, () => boolean>();
  #attempts = 0;
  #isClosed = false;

  constructor(resolve = systemResolver) {
    this.#resolve = resolve;
  }

  async #addressesOf(host: string): Promise<string[]> {
    if (isIP(host)) return [host];
    if (isLoopback(host)) return ['127.0.0.1', '::1'];
    return (await this.#resolve(host)).map(canonical);
  }

  /** For a plain request through the user's proxy, the connection ends at that proxy. */
  async dial(destination: Destination): Promise<Socket> {
    // An attempt outlasts a client that hangs up.
    if (this.#attempts >= LIMITS.sandboxConnections) {
      throw new Unfit(429, 'Too many connections are being made at once.');
    }
    this.#attempts++;
    return this.#connect(destination).finally(() => this.#attempts--);
  }

  async #connect(destination: Destination): Promise<Socket> {
    const { host, port, kind } = destination;
    const proxy = proxyFor(destination, kind === 'plain', userVariables());
    const addresses = await this.#addressesOf(host).catch((error: unknown) => {
      // Behind a proxy, often only the proxy can look names up.
      if (proxy) return [];
      throw error;
    });
    const refusal = refusalOf(destination, addresses);
    if (refusal) throw refusal;
    const mayStay = () => destination.isAllowed() && !refusalOf(destination, addresses);
    if (this.#isClosed || !destination.isAllowed()) throw new Error('It is no longer allowed.');

    const first = connect({
      ...(proxy ? targetOf(proxy) : { host, port, lookup: answeringWith(addresses) }),
      autoSelectFamily: true,
      noDelay: true,
      keepAlive: true,
      keepAliveInitialDelay: CONNECT_MS,
      allowHalfOpen: kind === 'tunnel',
    });
    this.#open.set(first, mayStay);
    first.on('error', () => first.destroy()).once('close', () => this.#open.delete(first));
    const timer = setTimeout(() => first.destroy(new Error('It did not answer.')), CONNECT_MS);
    try {
      await once(first, 'connect');
      const socket =
        proxy?.protocol === 'https:' ? await encrypt(first, targetOf(proxy).host) : first;
      if (proxy && kind !== 'plain') await tunnelThrough(socket, proxy, destination);
      return kind === 'tls' ? await encrypt(socket, host, destination.identity) : socket;
    } catch (error) {
      first.destroy();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  cutForbidden(): void {
    for (const [socket, mayStay] of this.#open) {
      if (!mayStay()) socket.destroy(new Error('It is no longer allowed.'));
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const socket of this.#open.keys()) socket.destroy(new Error('The sandbox has ended.'));
  }
}
