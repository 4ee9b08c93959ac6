import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import type { Terminal, TerminalLook, TerminalOutput } from '../../contract/terminals.ts';
import { notFound } from '../../node/errors.ts';
import { log } from '../../node/log.ts';
import { builtFile } from '../../node/paths.ts';
import { platform } from '../../node/platform/index.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Supervised, Supervisor } from '../processes/supervisor.ts';
import { shellEnvironment } from './login-shell.ts';
import type { TerminalCalls, TerminalMessage } from './protocol.ts';

export const terminalClosed = () => notFound('That terminal is closed.');

interface Input {
  data: string;
  binary?: boolean;
  look?: TerminalLook;
  once?: { writer: string; sequence: number };
}

interface Listeners {
  onChange(): void;
  /** Nothing is left to show. */
  onOver(): void;
}

/** The host's end of one terminal. */
export class TerminalProcess {
  readonly view: Terminal;
  /** Rejects if the process could not start, as when the pty library lacks this platform. */
  readonly ready: Promise<unknown>;
  readonly #supervised: Supervised;
  readonly #listeners: Listeners;
  readonly #output = new Wakeup();
  readonly #calls = new Map<number, { resolve(value: unknown): void; reject(why: Error): void }>();
  readonly #sequences = new Map<string, number>();
  #callCount = 0;
  #gone: Error | undefined;
  /** What ran before the first keystroke: the shell, and helpers of its prompt. They are no work. */
  #residents: Promise<number[]> | undefined;

  constructor(terminalId: string, cwd: string, supervisor: Supervisor, listeners: Listeners) {
    const shell = platform.getLoginShell();
    this.view = { terminalId, title: basename(shell[0]), exitCode: null };
    this.#listeners = listeners;
    const args = ['--max-semi-space-size=2', builtFile('terminal.js'), ...shell.flat()];
    this.#supervised = supervisor.spawn(process.execPath, args, { cwd, env: shellEnvironment() });

    const { child } = this.#supervised;
    let complaint = '';
    child.stderr.on('data', (text: Buffer) => {
      log('A terminal:', String(text));
      complaint ||= /^\w*Error: (.*)/m.exec(String(text))?.[1] ?? '';
    });
    // Its end is told by `close`.
    child.stdin.on('error', () => {});
    child.on('error', (error) => this.#onGone(error));
    child.on('close', () => {
      this.#onGone(complaint ? new Error(`The terminal failed: ${complaint}`) : terminalClosed());
    });
    createInterface({ input: child.stdout }).on('line', (line) => {
      this.#receive(JSON.parse(line) as TerminalMessage);
    });
    this.ready = this.#call('isAtShell', null);
  }

  async read(after: number | undefined, signal?: AbortSignal): Promise<TerminalOutput> {
    for (;;) {
      signal?.throwIfAborted();
      const changed = this.#output.next(signal);
      const output = await this.#call('read', { after });
      if (output) return output;
      await changed;
    }
  }

  async write({ data, binary, look, once }: Input): Promise<void> {
    if (once) {
      if (once.sequence <= (this.#sequences.get(once.writer) ?? -Infinity)) return;
      this.#sequences.set(once.writer, once.sequence);
    }
    this.#residents ??= this.ready.then(() => this.#supervised.pids()).catch(() => []);
    await this.#residents;
    await this.#call('write', { data, binary, look });
  }

  resize(look: TerminalLook & { yields?: boolean }): Promise<void> {
    return this.#call('resize', look);
  }

  /** A command runs, in the foreground or not. */
  async isBusy(): Promise<boolean> {
    const residents = await this.#residents;
    if (!residents) return false;
    if ((await this.#supervised.pids()).some((pid) => !residents.includes(pid))) return true;
    // After `exec`, a command has the shell's own pid.
    return !(await this.#call('isAtShell', null).catch(() => true));
  }

  end(): Promise<void> {
    return this.#supervised.end();
  }

  #call<Method extends keyof TerminalCalls>(
    method: Method,
    input: Parameters<TerminalCalls[Method]>[0],
  ): Promise<ReturnType<TerminalCalls[Method]>> {
    return new Promise((resolve, reject) => {
      if (this.#gone) return reject(this.#gone);
      const number = this.#callCount++;
      this.#calls.set(number, { resolve, reject });
      this.#supervised.child.stdin.write(`${JSON.stringify({ number, method, input })}\n`);
    });
  }

  #receive(message: TerminalMessage): void {
    if (message.type === 'answer') {
      this.#calls.get(message.number)?.resolve(message.value);
      this.#calls.delete(message.number);
    } else if (message.type === 'changed') {
      this.#output.notify();
    } else if (message.type === 'exit') {
      if (message.exitCode === 0) return this.#listeners.onOver();
      this.view.exitCode = message.exitCode;
      this.#listeners.onChange();
    } else if (message.title !== this.view.title) {
      this.view.title = message.title;
      this.#listeners.onChange();
    }
  }

  #onGone(why: Error): void {
    this.#gone ??= why;
    for (const call of this.#calls.values()) call.reject(this.#gone);
    this.#calls.clear();
    this.#output.notify();
    this.#listeners.onOver();
  }
}
