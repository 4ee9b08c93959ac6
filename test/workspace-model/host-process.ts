import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Fault } from './fault-injection.ts';

export interface CallOutcome {
  value?: any;
  error?: string;
  code?: string;
  hasFaultFired?: boolean;
  /** The host died, and a new one has started and recovered. */
  wasKilled?: boolean;
}

/** Runs `host-main.ts`, and starts it again whenever it is killed. */
export class HostProcess {
  #child: ChildProcess;

  get pid() {
    return this.#child.pid;
  }

  async start() {
    this.#child = fork(join(import.meta.dirname, 'model-host.js'), { stdio: 'inherit' });
    if (!(await this.#receive())) throw new Error('The host did not start.');
  }

  async stop() {
    const exit = once(this.#child, 'exit');
    this.#child.disconnect();
    await exit;
  }

  async tryCall(name: string, input?: object, fault?: Fault): Promise<CallOutcome> {
    this.#child.send({ name, input, fault });
    const outcome = await this.#receive();
    if (outcome) return outcome;
    await this.start();
    return { wasKilled: true };
  }

  async call(name: string, input?: object) {
    const { value, error, wasKilled } = await this.tryCall(name, input);
    if (error || wasKilled) throw new Error(`${name} failed: ${error ?? 'the host died'}`);
    return value;
  }

  async #receive(): Promise<CallOutcome | undefined> {
    const done = new AbortController();
    const [message] = await Promise.race([
      once(this.#child, 'message', done),
      once(this.#child, 'exit', done).then(() => []),
    ]).finally(() => done.abort());
    return message;
  }
}
