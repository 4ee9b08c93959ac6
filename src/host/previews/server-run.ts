import type { Duplex } from 'node:stream';
import type { DevServer } from '../../contract/previews.ts';
import { messageOf } from '../../core/format.ts';
import { conflict } from '../../node/errors.ts';
import { describeRecipe } from './describe.ts';
import { type Address, connectTo } from './ports.ts';
import type { Recipe } from './recipe.ts';
import { ServerLog } from './server-log.ts';

export function stoppedView(recipe: Recipe): DevServer {
  const { name, kind, source, path } = recipe;
  const never = { port: null, exitCode: null, problem: null, startedAt: null };
  return { name, kind, source, path, command: describeRecipe(recipe), state: 'stopped', ...never };
}

/** One run of a server, from its start to its end. Each kind of recipe has a subclass. */
export abstract class ServerRun {
  readonly view: DevServer;
  readonly log = new ServerLog();
  readonly #onChange: () => void;
  readonly #sockets = new Set<Duplex>();
  #address: Address | undefined;
  #launching: Promise<void> | undefined;
  #ending: Promise<void> | undefined;

  constructor(recipe: Recipe, onChange: () => void) {
    this.view = { ...stoppedView(recipe), state: 'starting', startedAt: Date.now() };
    this.#onChange = onChange;
  }

  get isLive(): boolean {
    return this.view.state === 'starting' || this.view.state === 'running';
  }

  protected get isEnding(): boolean {
    return this.#ending !== undefined;
  }

  protected abstract launch(): Promise<void>;
  protected abstract release(): Promise<void>;
  /** Looks whether a running server still has its port. Losing it is no event. */
  abstract check(): Promise<void>;

  async start(): Promise<void> {
    this.#launching = this.launch();
    await this.#launching.catch((error: unknown) => this.end({ problem: messageOf(error) }));
  }

  /** The state changes only once its processes are gone. */
  end(failure?: { problem: string; exitCode?: number | null }): Promise<void> {
    this.#ending ??= (async () => {
      this.#address = undefined;
      for (const socket of this.#sockets) socket.destroy();
      await this.#launching?.catch(() => {});
      await this.release();
      Object.assign(this.view, { state: failure ? 'failed' : 'stopped', port: null }, failure);
      this.log.end();
      this.#onChange();
    })();
    return this.#ending;
  }

  async connect(): Promise<Duplex> {
    const address = this.#address;
    const socket = address && (await connectTo(address));
    // Afterwards, so that no byte goes to whoever has taken the port since.
    await this.check();
    if (!socket || this.#address?.port !== address.port) {
      socket?.destroy();
      throw this.createNotRunningError();
    }
    return this.trackSocket(socket);
  }

  protected createNotRunningError(): Error {
    return conflict(`"${this.view.name}" is not running.`);
  }

  /** `socket` is destroyed when the run ends. */
  protected trackSocket(socket: Duplex): Duplex {
    this.#sockets.add(socket);
    return socket.once('close', () => this.#sockets.delete(socket));
  }

  /** Undefined: it is starting again. Null: it runs without a port. */
  protected listensAt(address: Address | null | undefined): void {
    if (this.isEnding) return;
    this.#address = address ?? undefined;
    this.view.state = address === undefined ? 'starting' : 'running';
    this.view.port = address?.port ?? null;
    this.#onChange();
  }
}
