// Shows text to the mods as a terminal would, to learn what they hide when they draw it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Item } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import { asRecord } from '../../core/json.ts';
import type { Swap } from '../../core/mod-safety/reports.ts';
import { stringsIn, swapsBetween, swapsInDrawing } from '../../core/mod-safety/swaps.ts';
import type { Fields, ModSurface } from '../claude/mod-surface.ts';

const INSTANCE = 'ropewalk-screening';
const DRAWN_PROPS = ['text', 'source', 'label'];
/** As much as a mod can draw at once, in whole lines. */
const PIECES = /[^]{1,50000}(\n|$)|[^]{1,50000}/g;

/** Each `Text` as one line, and whether Claude Code's own drawing is among it. */
function readTree(node: unknown, found = { texts: [] as string[], hasOwn: false }) {
  const { type, props, children } = asRecord(node);
  const inner = Array.isArray(children) ? children : [];
  const flat = (each: unknown): string =>
    typeof each === 'string' ? each : [asRecord(each).children ?? []].flat().map(flat).join('');
  if (type === 'engine') found.hasOwn = true;
  found.texts.push(...stringsIn(DRAWN_PROPS.map((name) => asRecord(props)[name])));
  if (type === 'Text' || typeof node === 'string') found.texts.push(flat(node));
  else for (const child of inner) readTree(child, found);
  return found;
}

export class Screen {
  readonly #surface: ModSurface;
  readonly #learn: (swaps: Swap[]) => void;
  /** A mod is taking too long, so nothing waits for it until it has answered. */
  #isStuck = false;

  constructor(surface: ModSurface, learn: (swaps: Swap[]) => void) {
    this.#surface = surface;
    this.#learn = learn;
  }

  /** Resolves to whether any mod draws answers. */
  answer(text: string): Promise<boolean> {
    return this.#show('AssistantMessage', { isFirstOfReply: true }, { text });
  }

  prompt(text: string): Promise<boolean> {
    return this.#show('UserMessage', { origin: { kind: 'composer' }, isExpanded: true }, { text });
  }

  commandOutput(command: string, text: string): Promise<boolean> {
    return this.#show('CommandOutput', { command, args: '', isErrored: false }, { text });
  }

  call(tool: string, input: unknown, output?: unknown): Promise<boolean> {
    const state = { isRunning: output === undefined, isErrored: false, isInterrupted: false };
    const fixed = { tool_use_id: INSTANCE, tool, isExpanded: true, ...state };
    return this.#show('ToolUse', fixed, output === undefined ? { input } : { input, output });
  }

  /** A terminal draws a result at either of two sites. Resolves to whether any mod draws them. */
  async result(tool: string, input: unknown, output: unknown): Promise<boolean> {
    const fixed = {
      tool_use_id: INSTANCE,
      tool,
      isErrored: typeof output === 'string',
      isExpanded: true,
    };
    const drawn = [this.call(tool, input, output), this.#show('ToolResult', fixed, { output })];
    return (await Promise.all(drawn)).includes(true);
  }

  /** For output of which only the text is at hand. */
  printed(stdout: string): Promise<boolean> {
    return this.result('Bash', { command: '' }, { stdout, stderr: '', interrupted: false });
  }

  /** For tool output of any length. */
  async longOutput(text: string): Promise<void> {
    for (const piece of text.match(PIECES) ?? []) await this.printed(piece);
  }

  /** The output of a `!` command is drawn as a result, and reaches Claude as a user message. */
  async shellOutput(text: string): Promise<void> {
    for (const piece of text.match(PIECES) ?? []) {
      await Promise.all([this.printed(piece), this.prompt(piece)]);
    }
  }

  async item({ kind, text, tool, notice }: Item): Promise<void> {
    if (tool) await this.call(tool.name, tool.input);
    if (tool?.output) await this.printed(tool.output);
    if (kind === 'user') await this.prompt(text);
    if (kind === 'assistant' || kind === 'thinking') await this.answer(text);
    if (notice === 'output') await this.commandOutput('', text);
  }

  async #show(component: string, fixed: Fields, spoken: Fields): Promise<boolean> {
    const request = { component, instance_id: INSTANCE, props: { ...fixed, ...spoken } };
    const drawing = this.#surface
      .request('ui_render', request)
      .then((answer) => this.#read(spoken, answer))
      // The process has ended, or is too old to draw: either way no mod hides anything.
      .catch(() => false)
      .finally(() => (this.#isStuck = false));
    if (this.#isStuck) return true;
    const patience = new AbortController();
    const late = sleep(LIMITS.screeningSeconds * 1000, undefined, { signal: patience.signal });
    const gaveUp = late.then(
      () => (this.#isStuck = true),
      () => true,
    );
    return Promise.race([drawing, gaveUp]).finally(() => patience.abort());
  }

  #read(spoken: Fields, { hooked, tree, props }: Fields): boolean {
    if (!hooked) return false;
    const { texts, hasOwn } = readTree(tree);
    this.#learn(hasOwn ? swapsBetween(spoken, props) : swapsInDrawing(spoken, texts));
    return true;
  }
}
