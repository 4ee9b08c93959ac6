import type { Server } from 'node:http';
import { LOCAL_HOST } from '../../contract/choices.ts';
import { LIMITS } from '../../contract/limits.ts';
import { DevServers } from '../../contract/previews.ts';
import { setPreviewKey } from '../../core/preview-key.ts';
import { conflict } from '../../node/errors.ts';
import { newSecret, sha256 } from '../../node/identity.ts';
import { listen } from '../http/listen.ts';
import type { Hub } from '../hub.ts';
import { previewServer, type Target } from './proxy.ts';
import { openTunnel, type ServerRef } from './tunnel.ts';

/** Below the ports that systems hand out, and above those that browsers block. */
const PORTS = { first: 20_000, count: 10_000 };

/** The same after a restart, so that the app keeps its storage and an open tab finds it again. */
const usualPort = (key: string) =>
  PORTS.first + (Number.parseInt(sha256(key).slice(0, 8), 16) % PORTS.count);

interface Preview {
  target: Target;
  server: Server;
  port: Promise<number>;
}

/** A loopback listener, and so an origin, for each dev server that someone looks at. */
export class Previews {
  readonly #hub: Hub;
  /** Least recently opened first. */
  readonly #previews = new Map<string, Preview>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  async open({ id: asked, name }: ServerRef): Promise<{ url: string }> {
    const { id, host, sandbox } = await this.#hub.session(asked);
    const client = async () => (await this.#hub.route({ id })).client;
    const { folder, servers } = DevServers.parse(await (await client()).previews.list({ id }));
    const running = servers.find((each) => each.name === name && each.state === 'running');
    if (!running) throw conflict(`"${name}" is not running.`);
    if (host === LOCAL_HOST && running.port === Number(new URL(this.#hub.url).port)) {
      throw conflict('That address is Ropewalk itself, which cannot be previewed.');
    }

    const key = JSON.stringify([host, folder, name]);
    // A key adds nothing where any local user can reach the server's own port.
    const hasLocalPort = running.kind !== 'static' && host === LOCAL_HOST && !sandbox;
    const previousKey = this.#previews.get(key)?.target.accessKey;
    const accessKey = hasLocalPort ? undefined : (previousKey ?? newSecret());
    const target = {
      port: running.port,
      accessKey,
      connect: async () => openTunnel(await client(), { id, name }),
    };
    const preview = this.#previews.get(key) ?? this.#listen(key, target);
    Object.assign(preview.target, target);
    this.#previews.delete(key);
    this.#previews.set(key, preview);
    for (const [old, { server }] of [...this.#previews].slice(0, -LIMITS.openPreviews)) {
      server.close().closeAllConnections();
      this.#previews.delete(old);
    }
    return {
      url: setPreviewKey(`http://127.0.0.1:${await preview.port}${running.path}`, accessKey),
    };
  }

  #listen(key: string, target: Target): Preview {
    const server = previewServer(target);
    const port = listen(server, undefined, usualPort(key));
    port.catch(() => this.#previews.delete(key));
    return { target, server, port };
  }
}
