// Reaching a host over the system's ssh. A program of its own, loaded with the first such host.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Duplex } from 'node:stream';
import { MARK, type Report } from '../../../contract/ssh-setup.ts';
import { oneLine } from '../../../core/format.ts';
import { errorCode } from '../../../node/files.ts';
import { builtFile } from '../../../node/paths.ts';
import { platform } from '../../../node/platform/index.ts';
import { removeRelativePathEntries } from '../../../node/programs.ts';
import { NO_EXTRAS, sshTarget } from '../../../node/ssh-address.ts';
import type { Opened } from '../launcher.ts';
import { piecesFor, sdkVersion } from './payload.ts';
import { sshProblem } from './problems.ts';
import { remoteScript } from './remote-script.ts';

const OPTIONS = [
  'BatchMode=yes',
  // Whatever the user's config says: nobody is there to look at a new key.
  'StrictHostKeyChecking=yes',
  // A quieter level would hide the cause of a failure.
  'LogLevel=ERROR',
  'ConnectTimeout=10',
  'ServerAliveInterval=10',
  'ServerAliveCountMax=3',
].flatMap((option) => ['-o', option]);

const STEP_PATIENCE_MS = 90_000;
const MAX_CHATTER_BYTES = 1024 * 1024;
const KEPT_ERROR_CHARACTERS = 4000;

const INSTALLER = readFileSync(builtFile('installer.js'), 'utf8');

interface Wish {
  address: string;
  hubId: string;
  build: string;
}

type Ssh = ChildProcessWithoutNullStreams;

const send = ({ stdin }: Ssh, value: unknown) =>
  new Promise<boolean>((resolve) =>
    stdin.write(`${JSON.stringify(value)}\n`, (error) => resolve(!error)),
  );

/** Gives the installer what it asks for. Resolves to undefined if ssh ends first. */
async function setUp(ssh: Ssh, { hubId, build }: Wish) {
  const lines = createInterface({ input: ssh.stdout });
  let problem: string | undefined;
  function giveUp(why: string): void {
    problem = why;
    lines.close();
  }
  let heard = 0;
  function count({ length }: Buffer): void {
    heard += length;
    if (heard > MAX_CHATTER_BYTES) giveUp('Its shell prints without end at login.');
  }
  const patience = () => setTimeout(giveUp, STEP_PATIENCE_MS, 'Its shell did not answer in time.');
  let timer = patience();
  ssh.stdout.on('data', count);
  ssh.stdin.write(remoteScript(INSTALLER, { hubId, build, sdkVersion: sdkVersion() }));
  const sent = new Set<string>();
  try {
    for await (const line of lines) {
      if (!line.startsWith(MARK)) continue;
      const report = JSON.parse(line.slice(MARK.length)) as Report;
      if (report.type === 'ready') return report;
      if (report.type === 'failed') throw new Error(oneLine(report.problem, 500));
      if (sent.has(report.part) || sent.add(report.part).size > 2) break;
      clearTimeout(timer);
      for await (const piece of piecesFor(report.part, report.platform, build))
        if (!(await send(ssh, piece))) return undefined;
      await send(ssh, null);
      timer = patience();
    }
  } finally {
    clearTimeout(timer);
    ssh.stdout.off('data', count);
    lines.close();
  }
  if (problem) throw new Error(problem);
  return undefined;
}

/** Ends with ssh, and ends ssh. */
function streamOf(ssh: Ssh): Duplex {
  const stream = new Duplex({
    read: () => void ssh.stdout.resume(),
    write: (chunk: Buffer, _, done) => void ssh.stdin.write(chunk, () => done()),
    destroy(error, done) {
      ssh.kill();
      done(error);
    },
  });
  ssh.stdout.on('data', (chunk: Buffer) => stream.push(chunk) || ssh.stdout.pause());
  if (ssh.stdout.closed) stream.push(null);
  ssh.stdout.once('close', () => stream.push(null));
  return stream.once('end', () => stream.destroy());
}

export async function open(wish: Wish, signal: AbortSignal): Promise<Opened> {
  signal.throwIfAborted();
  const ssh = spawn('ssh', [...OPTIONS, ...NO_EXTRAS, ...sshTarget(wish.address), 'sh'], {
    env: { ...removeRelativePathEntries(process.env), SSH_ASKPASS_REQUIRE: 'never' },
    // With no terminal, so that a jump host cannot ask there, nor Ctrl-C cut the link early.
    detached: platform.hasProcessGroups,
    windowsHide: true,
  });
  let printed = '';
  ssh.stderr.setEncoding('utf8').on('data', (text: string) => {
    printed = (printed + text).slice(-KEPT_ERROR_CHARACTERS);
  });
  ssh.stdin.on('error', () => {});
  const ended = new Promise<Error>((resolve) => {
    const missing = "There is no ssh on the hub's machine. Install OpenSSH's client.";
    ssh.once('error', (error) =>
      resolve(errorCode(error) === 'ENOENT' ? new Error(missing) : error),
    );
    ssh.once('close', () => resolve(sshProblem(wish.address, printed)));
  });
  // Not `signal` in spawn's options: it must not end a link that is made.
  const stop = () => {
    ssh.kill();
    // A ProxyCommand can outlive ssh, and hold these open.
    ssh.stdout.destroy();
    ssh.stderr.destroy();
  };
  signal.addEventListener('abort', stop);
  try {
    const ready = await Promise.race([setUp(ssh, wish), ended.then(() => undefined)]);
    if (ready) return { stream: streamOf(ssh), secret: ready.secret, identity: ready.identity };
    ssh.stdin.end();
    const lingering = setTimeout(stop, 2000);
    throw await ended.finally(() => clearTimeout(lingering));
  } catch (error) {
    stop();
    throw error;
  } finally {
    signal.removeEventListener('abort', stop);
  }
}
