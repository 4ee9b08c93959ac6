import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/format.ts';
import { errorCode } from '../../node/files.ts';
import { platform } from '../../node/platform/index.ts';
import type { Listener } from '../../node/platform/types.ts';
import { sessionEnvironment } from '../claude/environment.ts';
import { wrapWithDirenv } from '../folders/direnv.ts';
import { resolveFolder } from '../folders/resolve.ts';
import type { Trust } from '../folders/trust.ts';
import type { Supervised, Supervisor } from '../processes/supervisor.ts';
import { freePort, isAnswering, LOOPBACK } from './ports.ts';
import { type CommandRecipe, PORT_PLACEHOLDER } from './recipe.ts';
import { ServerRun } from './server-run.ts';

/** How long a port other than the expected one, which no output names, must have been open. */
const OTHER_PORT_MS = 2000;
/** Reading rests this long after a full chunk, which holds a flood to a few megabytes a second. */
const FLOOD_REST_MS = 10;
const FLOOD_CHUNK_CHARACTERS = 16 * 1024;

/** Ports given to servers that may not have opened them yet. */
const promised = new Set<number>();

const listListeners = async (pids: number[]) =>
  pids.length > 0 ? platform.listListeners(pids) : [];

interface Place {
  sessionId: string;
  folder: string;
  supervisor: Supervisor;
  trust: Trust;
}

/** A server that a command starts. It counts as running only on a port that its own processes hold. */
export class CommandRun extends ServerRun {
  readonly #recipe: CommandRecipe;
  readonly #place: Place;
  #supervised: Supervised | undefined;
  #port = 0;
  #listener: Listener | undefined;
  #hasListened = false;

  constructor(recipe: CommandRecipe, place: Place, onChange: () => void) {
    super(recipe, onChange);
    this.#recipe = recipe;
    this.#place = place;
  }

  protected async launch(): Promise<void> {
    const { folder, sessionId, supervisor, trust } = this.#place;
    const cwd = resolveFolder(resolve(folder, this.#recipe.cwd));
    this.#port = await this.#choosePort();
    const fill = (text: string) => text.replaceAll(PORT_PLACEHOLDER, String(this.#port));
    const own = Object.entries(this.#recipe.env).map(([name, value]) => [name, fill(value)]);
    // Claude can edit what this runs, so it gets no more rights over Ropewalk than the session.
    const env = {
      ...sessionEnvironment(sessionId),
      BROWSER: 'none',
      PYTHONUNBUFFERED: '1',
      ...(Object.fromEntries(own) as Record<string, string>),
      PORT: String(this.#port),
    };
    const [command = '', ...args] = this.#recipe.words.map(fill);
    const options = { cwd, env, windowsVerbatimArguments: true };
    const pinnedNames = ['PORT', ...Object.keys(this.#recipe.env)];
    const program = wrapWithDirenv(
      platform.getToolProgram([command, args]),
      cwd,
      trust,
      pinnedNames,
    );
    this.#supervised = supervisor.spawn(...program, options);

    const { child } = this.#supervised;
    for (const stream of [child.stdout, child.stderr]) this.#collect(stream);
    child.on('error', (error) => {
      const missing = `The program "${command}" was not found. Install it, or give its full path.`;
      void this.end({ problem: errorCode(error) === 'ENOENT' ? missing : messageOf(error) });
    });
    child.on('exit', (exitCode, signal) => {
      if (exitCode === 0 && this.#hasListened) return void this.end();
      const ending = signal ? `It was ended by ${signal}` : `It exited with code ${exitCode}`;
      void this.end({
        exitCode,
        problem: `${ending}${exitCode === 0 ? ' and opened no port' : ''}.`,
      });
    });
    this.#awaitPort();
  }

  protected async release(): Promise<void> {
    await this.#supervised?.end();
    promised.delete(this.#port);
  }

  /** A watcher such as nodemon outlives its server, and then anyone can take the port. */
  async check(): Promise<void> {
    const known = this.#listener;
    if (!known || this.isEnding) return;
    const holdsPort = async (pids: number[]) =>
      (await listListeners(pids)).find(({ port }) => port === known.port);
    const now = (await holdsPort([known.pid])) ?? (await holdsPort(await this.#pids()));
    if (this.#listener !== known || now?.pid === known.pid) return;
    this.#listener = now;
    this.listensAt(now);
    if (!now) this.#awaitPort();
  }

  async #choosePort(): Promise<number> {
    const { port: wanted, needsPort } = this.#recipe;
    const isFree =
      wanted && !(await isAnswering({ port: wanted, hosts: LOOPBACK })) && !promised.has(wanted);
    if (!isFree && needsPort) {
      throw new Error(`Port ${wanted} is in use. Free it, or set "autoPort" to true.`);
    }
    const port = isFree ? wanted : await freePort();
    promised.add(port);
    return port;
  }

  #collect(stream: Readable): void {
    stream.setEncoding('utf8').on('data', (text: string) => {
      this.log.add(text);
      if (text.length < FLOOD_CHUNK_CHARACTERS) return;
      stream.pause();
      setTimeout(() => stream.resume(), FLOOD_REST_MS);
    });
  }

  async #pids(): Promise<number[]> {
    return (await this.#supervised?.pids()) ?? [];
  }

  #awaitPort(): void {
    this.#lookForPort().catch((error: unknown) => this.end({ problem: messageOf(error) }));
  }

  /** Opening a port is no event, so it is looked for, ever less often. */
  async #lookForPort(): Promise<void> {
    const begun = performance.now();
    let openSince: number | undefined;
    while (!this.isEnding && !this.#listener) {
      await sleep(Math.min(50 + (performance.now() - begun) / 10, 3000));
      const open = (await listListeners(await this.#pids())).sort((a, b) => a.port - b.port);
      openSince = open.length > 0 ? (openSince ?? performance.now()) : undefined;
      const hasWaited = performance.now() - (openSince ?? Infinity) > OTHER_PORT_MS;
      const isNamed = ({ port }: Listener) =>
        new RegExp(`http://\\S+:${port}\\b`).test(this.log.text);
      // A port that the launch file names may open after others, such as that of an API.
      const mayTakeNamed = hasWaited || this.#recipe.port === undefined;
      this.#listener =
        open.find(({ port }) => port === this.#port) ??
        (mayTakeNamed ? open.find(isNamed) : undefined) ??
        (hasWaited ? open[0] : undefined);
    }
    this.#hasListened = true;
    this.listensAt(this.#listener);
  }
}
