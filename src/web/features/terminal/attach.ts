import { ORPCError } from '@orpc/client';
import { FitAddon } from '@xterm/addon-fit';
import type { Terminal } from '@xterm/xterm';
import { untilAnswered } from '../../../client/retry.ts';
import { LIMITS } from '../../../contract/limits.ts';
import type { TerminalLook } from '../../../contract/terminals.ts';
import { api } from '../../hub.ts';
import { toastError } from '../../ui/toast.ts';
import { coloursIn, onThemeChange } from './colours.ts';
import { inputQueue } from './input-queue.ts';

/** After this much at once the page rests, and the host skips ahead if it must. */
const MUCH_CHARACTERS = 8000;
const REST_MS = 60;
const FULL_RESET = '\x1bc';
const FOCUS_REPORTS = ['\x1b[I', '\x1b[O'];

interface Attachment {
  id: string;
  terminalId: string;
  terminal: Terminal;
  element: HTMLElement;
  /** It came into view because a terminal was opened or closed, not by the user's choice. */
  isFollowing: boolean;
  /** Applies the on-screen Ctrl key. */
  modify: (typed: string) => string;
  signal: AbortSignal;
}

/** Joins an emulator to a terminal of the host until `signal` aborts. */
export function attach(attachment: Attachment): void {
  const { terminal, element, isFollowing, modify, signal, ...ref } = attachment;
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  let isReplaying = false;

  /** That it was closed shows in the tabs. */
  function onFailure(error: unknown): void {
    const isClosed = error instanceof ORPCError && error.code === 'NOT_FOUND';
    if (!isClosed && !signal.aborted) toastError(error);
  }

  /** Nothing while it is hidden. */
  function ownLook(): TerminalLook | undefined {
    const fitting = element.clientHeight > 0 ? fit.proposeDimensions() : undefined;
    if (!fitting?.cols) return undefined;
    const cells = (count: number) => Math.min(Math.max(count, 2), LIMITS.terminalCells);
    const { foreground, background } = terminal.options.theme ?? {};
    return { cols: cells(fitting.cols), rows: cells(fitting.rows), foreground, background };
  }

  /**
   * A terminal has one size: that of the viewer last used. What the user did not do here yields
   * to another viewer. The host decides that, since the size seen here may be out of date.
   */
  function askForSize({ yields }: { yields: boolean }): void {
    const look = ownLook();
    if (!look) return;
    untilAnswered(() => api.terminals.resize({ ...ref, ...look, yields })).catch(onFailure);
  }

  async function showOutput(): Promise<void> {
    for (let after: number | undefined; !signal.aborted;) {
      const output = await untilAnswered(async () =>
        signal.aborted ? undefined : api.terminals.read({ ...ref, after }, { signal }),
      );
      if (!output || signal.aborted) return;
      terminal.resize(output.cols, output.rows);
      isReplaying = output.reset;
      const data = output.reset ? FULL_RESET + output.data : output.data;
      await new Promise<void>((done) => terminal.write(data, done));
      isReplaying = false;
      after = output.position;
      if (after === undefined || (data.length > MUCH_CHARACTERS && !output.reset)) {
        await new Promise((done) => setTimeout(done, REST_MS));
      }
    }
  }

  let hasTyped = false;
  const send = inputQueue((input) => {
    const look = hasTyped && !signal.aborted ? ownLook() : undefined;
    return api.terminals.write({ ...ref, ...input, look });
  }, onFailure);
  terminal.onData((data) => {
    hasTyped = !FOCUS_REPORTS.includes(data);
    if (hasTyped) send(modify(data));
    else if (!isReplaying) send(data);
  });
  terminal.onBinary((data) => send(data, true));
  for (const use of ['focusin', 'click']) {
    element.addEventListener(use, () => askForSize({ yields: false }), { signal });
  }

  // The height also changes by itself, as when a banner comes or goes.
  let width = element.offsetWidth;
  const sizes = new ResizeObserver(() => {
    askForSize({ yields: element.offsetWidth === width });
    width = element.offsetWidth;
  });
  sizes.observe(element, { box: 'border-box' });
  signal.addEventListener('abort', () => sizes.disconnect());
  onThemeChange(() => {
    terminal.options.theme = coloursIn(element);
    askForSize({ yields: true });
  }, signal);

  askForSize({ yields: isFollowing });
  showOutput().catch(onFailure);
}
