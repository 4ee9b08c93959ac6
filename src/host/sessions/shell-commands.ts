import { once } from 'node:events';
import { LIMITS } from '../../contract/limits.ts';
import { cut, messageOf } from '../../core/format.ts';
import type { ToolResult } from '../../core/timeline/events.ts';
import { SHELL_TOOL, toolItem } from '../../core/timeline/make-item.ts';
import { logFailure } from '../../node/log.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { getCompleteLines, OutputScreener } from '../mod-safety/output-screener.ts';
import { WITHHELD } from '../mod-safety/screening.ts';
import type { Running } from '../processes/running.ts';
import type { SessionParts } from './parts.ts';
import type { Script } from './place.ts';

const SHOW_EVERY_MS = 100;
/** What the model reads of a long output: its start and its end. */
const CONTEXT_CHARACTERS = 30_000;
/** A program left in the background holds the output open for good. */
const DRAIN_MS = 200;

function asContext(command: string, output: string): string {
  const half = CONTEXT_CHARACTERS / 2;
  const shown =
    output.length > CONTEXT_CHARACTERS
      ? `${output.slice(0, half)}\n[…]\n${output.slice(-half)}`
      : output;
  return `<bash-input>${command}</bash-input>\n<bash-stdout>${shown}</bash-stdout>`;
}

interface Outcome {
  /** Such as "Exit code 1". Empty if it succeeded. */
  failure: string;
  /** The end of its output, however long that was. */
  tail: string;
}

interface Started {
  finished: Promise<Outcome>;
  /** Ends it and all that it started. */
  end(): Promise<void>;
}

/** The user's own `!` commands. They run at once, and Claude reads them with the next prompt. */
export class ShellCommands {
  readonly #parts: SessionParts;
  /** Finished ones stay, since what they left in the background ends with the session. */
  readonly #started = new Set<Running>();
  readonly #running = new Map<Running, Promise<unknown>>();
  /** A command can trap the signal and exit with 0, which is no success. */
  readonly #stopped = new WeakSet<Running>();

  constructor(parts: SessionParts) {
    this.#parts = parts;
  }

  get count(): number {
    return this.#running.size;
  }

  get leftProcesses(): boolean {
    return this.#started.size > 0;
  }

  async hasOrphans(): Promise<boolean> {
    const answers = await Promise.all([...this.#started].map((shell) => shell.hasOrphans()));
    return answers.includes(true);
  }

  start(id: string, command: string, script?: Script): Started {
    const { services, record, conversation, queue, place } = this.#parts;
    if (!record.sandbox) resolveFolder(record.cwd);
    services.db.transaction(() => {
      queue.reserve(id);
      conversation.record({
        type: 'item',
        item: toolItem(id, Date.now(), SHELL_TOOL, { command }),
      });
    });
    let shell: Running;
    try {
      shell = place.spawnShell(command, script);
    } catch (error) {
      const failure = messageOf(error);
      this.#finish(id, command, failure, false);
      return { finished: Promise.resolve({ failure, tail: '' }), end: async () => {} };
    }
    this.#started.add(shell);
    const finished = this.#follow(id, command, shell).finally(() => {
      this.#running.delete(shell);
      this.#parts.changed();
    });
    this.#running.set(shell, finished.catch(logFailure('A shell command')));
    record.lastActivityAt = Date.now();
    this.#parts.changed();
    return { finished, end: () => this.#end(shell) };
  }

  async stopRunning(): Promise<void> {
    await Promise.all(
      [...this.#running].flatMap(([shell, finished]) => [this.#end(shell), finished]),
    );
  }

  async endAll(): Promise<void> {
    await Promise.all([this.stopRunning(), ...[...this.#started].map((shell) => shell.end())]);
    this.#started.clear();
  }

  async #follow(id: string, command: string, shell: Running): Promise<Outcome> {
    const { child } = shell;
    let output = '';
    let tail = '';
    let showing: NodeJS.Timeout | undefined;
    let isOver = false;
    const { screening } = this.#parts.redactor;
    const screener = screening && new OutputScreener(screening);
    const showOutput = async () => {
      const { record, conversation } = this.#parts;
      const { length } = output;
      const lines = screener || record.hiddenTexts ? getCompleteLines(output) : output;
      const shown = (await screener?.screenOutput(lines)) ?? lines;
      if (isOver) return;
      conversation.show({ type: 'result', toolId: id, status: 'running', output: shown });
      showing = output.length > length ? scheduleOutput() : undefined;
    };
    const scheduleOutput = () =>
      setTimeout(() => void showOutput().catch(logFailure('Showing shell output')), SHOW_EVERY_MS);
    const collect = (text: string) => {
      if (output.length <= LIMITS.shellOutputCharacters) output += text;
      tail = (tail + text).slice(-CONTEXT_CHARACTERS / 2);
      showing ??= scheduleOutput();
    };
    child.stdin.end();
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', collect);

    const closed = once(child, 'close').catch(() => {});
    const ending = await once(child, 'exit').then(([code, signal]) => {
      if (signal) return `Stopped by ${signal}`;
      if (code) return `Exit code ${code}`;
      return this.#stopped.has(shell) ? 'Stopped' : '';
    }, messageOf);
    await Promise.race([closed, new Promise((resolve) => setTimeout(resolve, DRAIN_MS))]);
    isOver = true;
    clearTimeout(showing);
    for (const stream of [child.stdout, child.stderr]) stream.off('data', collect).resume();

    const kept = cut(output, LIMITS.shellOutputCharacters);
    const note = kept.length < output.length ? `Cut after ${kept.length} characters` : '';
    const withEnding = (text: string) => [text.trimEnd(), note, ending].filter(Boolean).join('\n');
    // A goal's check shows its tail.
    if (note) await screening?.screen.shellOutput(tail);
    const screened = (await screener?.screenOutput(kept)) ?? kept;
    const shown = withEnding(screened === kept ? kept : screened.trimEnd() + WITHHELD);
    const forClaude = note ? `${kept}${tail}\n${ending}` : withEnding(kept);
    this.#finish(id, command, shown, ending === '', forClaude);
    if (!(await shell.hasOrphans())) await this.#end(shell);
    return { failure: ending, tail };
  }

  async #end(shell: Running): Promise<void> {
    this.#stopped.add(shell);
    await shell.end();
    this.#started.delete(shell);
  }

  #finish(id: string, command: string, output: string, ok: boolean, forClaude = output): void {
    const { services, conversation, queue } = this.#parts;
    const result: ToolResult = { type: 'result', toolId: id, status: ok ? 'ok' : 'failed', output };
    services.db.eventually(() => {
      conversation.record(result);
      conversation.journal.writeOutput(id, output);
      queue.setText(id, asContext(command, forClaude));
      queue.setState(id, 'queued');
    });
  }
}
