import { createServer } from 'node:http';
import { type Duplex, duplexPair } from 'node:stream';
import { LiveReload } from './live-reload.ts';
import type { Recipe } from './recipe.ts';
import { ServerRun } from './server-run.ts';
import { sendStatic } from './static-files.ts';

/** A folder's files, served by the host itself. It opens no port, which other local users could reach. */
export class StaticRun extends ServerRun {
  readonly #server = createServer();
  readonly #reload = new LiveReload();

  constructor(recipe: Recipe, folder: string, onChange: () => void) {
    super(recipe, onChange);
    this.#server.on('request', (request, response) => {
      response.once('close', () => {
        this.log.add(`${response.statusCode} ${request.method} ${request.url}\n`);
      });
      sendStatic(folder, this.#reload, request, response).catch(() => response.destroy());
    });
  }

  protected async launch(): Promise<void> {
    this.listensAt(null);
  }

  override async connect(): Promise<Duplex> {
    if (this.isEnding) throw this.createNotRunningError();
    const [clientSide, serverSide] = duplexPair();
    clientSide.once('close', () => serverSide.destroy());
    serverSide.once('close', () => clientSide.destroy());
    this.#server.emit('connection', serverSide);
    return this.trackSocket(clientSide);
  }

  protected async release(): Promise<void> {
    this.#reload.close();
  }

  async check(): Promise<void> {}
}
