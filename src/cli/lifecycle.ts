// Starting and stopping the hub. Loaded only by the commands that do, as it is slow to load.
import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type { HostStatus } from '../contract/hosts.ts';
import type { Check } from '../contract/system.ts';
import { messageOf } from '../core/format.ts';
import { readHostAddress } from '../node/addresses.ts';
import { BUILD } from '../node/build.ts';
import { reportStart, startDetached } from '../node/detached.ts';
import { isReleased } from '../node/lock.ts';
import { openBrowser } from '../node/open-link.ts';
import { builtFile, paths } from '../node/paths.ts';
import { api, isNotRunning, runningHub } from './api.ts';
import { isHere } from './host-option.ts';

const EXIT_PATIENCE_MS = 30_000;

function awaitExit(name: string, lock: string): void {
  if (!isReleased(lock, EXIT_PATIENCE_MS)) throw new Error(`The ${name} did not stop.`);
}

export async function stopHub(keepWork: boolean, everywhere = false): Promise<boolean> {
  try {
    await api.hub.stop({ keepWork, everywhere });
  } catch (error) {
    if (isNotRunning(error)) return false;
    throw error;
  }
  awaitExit('hub', paths.hubLock);
  return true;
}

/** The other machines whose work a shutdown does not stop. */
export async function hostsLeftAlone(everywhere: boolean): Promise<string[]> {
  const { hosts = [] } = (await api.hub.status().catch(() => undefined)) ?? {};
  const isStopped = ({ kind, state }: HostStatus) =>
    everywhere && kind === 'ssh' && state !== 'unreachable';
  return hosts.flatMap((host) => (isHere(host.name) || isStopped(host) ? [] : host.name));
}

/** Returns whether anything was running. */
export async function shutDown(everywhere = false): Promise<boolean> {
  const hadHub = await stopHub(false, everywhere);
  // A host goes on when its hub is killed.
  const host = isReleased(paths.hostLock, 0) ? undefined : readHostAddress();
  if (host) process.kill(host.pid, 'SIGTERM');
  awaitExit('host', paths.hostLock);
  return hadHub || host !== undefined;
}

export async function restart(): Promise<void> {
  await stopHub(true);
  await startDetached([builtFile('cli.js'), 'serve', '--no-open'], process.cwd());
}

/** Leaves a hub of this very build running in the background. */
export async function ensureHub(): Promise<void> {
  const isRunning = !isReleased(paths.hubLock, 0);
  if (!isRunning || runningHub().build !== BUILD) await restart();
}

export async function serveHere(port: number | undefined): Promise<void> {
  const hub = (await import(pathToFileURL(builtFile('hub.js')).href)) as {
    serve(port: number | undefined): Promise<void>;
  };
  try {
    await hub.serve(port);
  } catch (error) {
    await reportStart({ error: messageOf(error) });
    throw error;
  }
  await reportStart({});
}

/** Other users can read a command line, so the browser gets a one-time code, not the token. */
export async function openInBrowser(): Promise<void> {
  const { code } = await api.hub.signInCode();
  openBrowser(`${runningHub().url}/#code=${code}`);
}

export async function checksWithoutHub(): Promise<Check[]> {
  const { stdout } = await promisify(execFile)(process.execPath, [builtFile('host.js'), 'doctor']);
  return JSON.parse(stdout) as Check[];
}
