// One terminal: its pty and its screen. It is a process of its own, so that a flood of output costs
// the host nothing. When it ends, the pty closes and the shell is hung up on.
import { constants, openSync } from 'node:fs';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { type IPty, spawn } from '@lydell/node-pty';
import type { TerminalCall, TerminalCalls, TerminalMessage } from './protocol.ts';
import { Screen } from './screen.ts';

const TITLE_DELAY_MS = 200;

const [shell = '', ...args] = process.argv.slice(2);
process.title = 'ropewalk terminal';

const tell = (message: TerminalMessage) => process.stdout.write(`${JSON.stringify(message)}\n`);

const pty = spawn(shell, args, { name: 'xterm-256color', cols: 80, rows: 24 });
if (process.platform === 'linux') {
  // Once the far end closes, Node stops reading at the next short read and loses the last output.
  openSync((pty as IPty & { ptsName: string }).ptsName, constants.O_RDWR | constants.O_NOCTTY);
}
let hasExited = false;
let isAwaited = false;
let titleTimer: NodeJS.Timeout | undefined;

function getForegroundName(): string {
  // Windows does not report it. On macOS it is undefined once a pipeline's first command has exited.
  const name: string | undefined = hasExited || process.platform === 'win32' ? shell : pty.process;
  return basename(name || shell).replace(/^-/, '');
}

const screen = new Screen(
  (data) => hasExited || pty.write(data),
  () => {
    if (isAwaited) tell({ type: 'changed' });
    isAwaited = false;
    titleTimer ??= setTimeout(() => {
      titleTimer = undefined;
      tell({ type: 'title', title: getForegroundName() });
    }, TITLE_DELAY_MS);
  },
);

pty.onData((data) => screen.write(data));
pty.onExit(({ exitCode, signal }) => {
  hasExited = true;
  tell({ type: 'exit', exitCode: signal ? 128 + signal : exitCode });
});

const calls: TerminalCalls = {
  read({ after }) {
    const output = screen.read(after);
    if (!output) isAwaited = true;
    return output;
  },
  write({ data, binary, look }) {
    if (look) calls.resize(look);
    if (!hasExited) pty.write(Buffer.from(data, binary ? 'latin1' : 'utf8'));
  },
  resize({ yields, ...look }) {
    if (yields && screen.hasOtherWidth(look)) return;
    screen.resize(look);
    try {
      pty.resize(look.cols, look.rows);
    } catch {
      // The shell has ended, and its last screen is still read.
    }
  },
  isAtShell: () => getForegroundName() === basename(shell),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { number, method, input } = JSON.parse(line) as TerminalCall;
  tell({ type: 'answer', number, value: calls[method](input as never) });
}
process.exit(0);
