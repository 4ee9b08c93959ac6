import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import * as z from 'zod';
import { messageOf } from '../../core/format.ts';
import type { Channel } from '../../node/channel.ts';
import type { ProcessWish } from '../guest/process-handlers.ts';
import type { Child, Running } from '../processes/running.ts';

const Exit = z.object({
  code: z.int().nullable(),
  signal: z.string().max(20).nullable(),
  error: z.string().optional(),
});

type Step = () => Promise<unknown>;

/** Longer than the guest gives a process that ignores SIGTERM. */
const END_PATIENCE_MS = 10_000;

/** A process in a sandbox. Nothing is started if it is ended before the sandbox is ready. */
export class InnerProcess extends EventEmitter implements Child, Running {
  readonly child = this;
  readonly stdin = new PassThrough();
  readonly stdout: PassThrough;
  readonly stderr = new PassThrough();
  killed = false;
  exitCode: number | null = null;
  signalCode: NodeJS.Signals | null = null;
  readonly #id = randomUUID();
  readonly #exited: Promise<void>;
  #channel: Channel | undefined;
  #callOff = () => {};
  #ending: Promise<void> | undefined;

  /** Its exit is told only after `beforeExit`. Its output goes through `stdout`. */
  constructor(
    channel: Promise<Channel>,
    wish: ProcessWish,
    beforeExit: Step = async () => {},
    stdout = new PassThrough(),
  ) {
    super();
    this.stdout = stdout;
    const calledOff = new Promise<undefined>((resolve) => {
      this.#callOff = () => resolve(undefined);
    });
    this.#exited = Promise.race([calledOff, channel]).then(
      (ready) => this.#run(ready, wish, beforeExit),
      (error: unknown) => this.#tell({ code: 1, signal: null, error: messageOf(error) }, []),
    );
  }

  kill(): boolean {
    void this.end();
    return true;
  }

  async hasOrphans(): Promise<boolean> {
    return (await this.#ask('hasOrphans')) === true;
  }

  end(): Promise<void> {
    this.killed = true;
    this.#callOff();
    this.#ending ??= (async () => {
      // Stop must stop, even if the guest does not answer.
      const impatience = setTimeout(() => this.#channel?.close(), END_PATIENCE_MS);
      await Promise.all([this.#ask('end'), this.#exited]);
      clearTimeout(impatience);
    })();
    return this.#ending;
  }

  async #ask(name: string): Promise<unknown> {
    return this.#channel?.call(name, { id: this.#id }).catch(() => undefined);
  }

  async #run(channel: Channel | undefined, wish: ProcessWish, beforeExit: Step) {
    if (!channel || this.killed) return this.#tell({ code: null, signal: 'SIGTERM' }, []);
    this.#channel = channel;
    const params = { id: this.#id };
    const outputs: Promise<unknown>[] = [];
    try {
      const [spawned, stdio] = [channel.open('spawn', params), channel.open('stdio', params)];
      spawned.stream.end(JSON.stringify(wish)).pipe(this.stderr, { end: false });
      this.stdin.pipe(stdio.stream).pipe(this.stdout, { end: false });
      for (const { stream } of [spawned, stdio])
        outputs.push(new Promise((done) => stream.once('close', done)));
      const exit = Exit.parse(await channel.call('exit', params));
      await beforeExit();
      this.#tell(exit, outputs);
    } catch (error) {
      this.#tell({ code: 1, signal: null, error: messageOf(error) }, outputs);
    }
  }

  #tell({ code, signal, error }: z.infer<typeof Exit>, outputs: Promise<unknown>[]): void {
    if (error) this.stderr.write(`${error}\n`);
    this.exitCode = code;
    this.signalCode = signal as NodeJS.Signals | null;
    this.emit('exit', code, signal);
    void Promise.all(outputs).then(() => {
      for (const stream of [this.stdout, this.stderr]) stream.end();
      setImmediate(() => this.emit('close'));
    });
  }
}
