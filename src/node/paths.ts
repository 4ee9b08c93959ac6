import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { platform } from './platform/index.ts';

const home = resolve(process.env.ROPEWALK_HOME || platform.getDefaultStateDirectory());
const inPrivate = (name: string) => join(home, 'private', name);

/** The state folder. Sessions' file tools are denied everything in `private`. */
export const paths = {
  home,
  private: inPrivate(''),
  attachments: join(home, 'attachments'),
  /** Where coordinators work, since they need no project. */
  desk: join(home, 'coordinator'),
  log: inPrivate('ropewalk.log'),
  token: inPrivate('token'),
  /** Hashes of revoked credentials. */
  revocations: inPrivate('revocations'),
  hubProofSecret: inPrivate('hub-proof-secret'),
  /** Ids of the sessions that have had input from a remote device. */
  limitedSessions: inPrivate('limited-sessions.json'),
  hubDatabase: inPrivate('hub.db'),
  hubLock: inPrivate('hub.lock'),
  hubAddress: inPrivate('hub.json'),
  hostDatabase: inPrivate('host.db'),
  hostLock: inPrivate('host.lock'),
  hostAddress: inPrivate('host.json'),
  telegramToken: inPrivate('telegram-token'),
  service: inPrivate('service.json'),
  connection: inPrivate('connection.json'),
  hook: inPrivate('hook.mjs'),
  /** Can be deleted at any time. */
  cache: inPrivate('cache'),
  kept: inPrivate('kept'),
  trash: inPrivate('trash'),
  snapshots: inPrivate('snapshots'),
  /** Copies of the transcripts of cloud sessions. */
  mirrored: inPrivate('mirrored'),
  /** The saved work of cloud sessions. */
  savedWork: inPrivate('saved-work'),
  /** The contents of each project's Library. */
  library: inPrivate('library'),
  /** What threads have made, until the hub has fetched it. */
  outgoing: inPrivate('outgoing'),
  /** The installed mods, each exactly as the user saw it. */
  mods: inPrivate('mods'),
  /** Room that is kept back for a full disk. */
  reserve: inPrivate('reserve'),
  /** What a restore or a repair is about to put in place. */
  incoming: inPrivate('incoming'),
  /** What restores and repairs have put aside. */
  replaced: inPrivate('replaced'),
  hostSocket: inPrivate('host.sock'),
};

/** For a host that came over ssh: the private folder of the machine's own Ropewalk. */
export function machinesOwnPrivate(): string[] {
  const machineHome = process.env.ROPEWALK_MACHINE_HOME;
  return machineHome ? [join(machineHome, 'private')] : [];
}

export function makeStateFolder(): void {
  for (const folder of [paths.private, paths.attachments]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
}

/** The runtime engine's sandboxes. Not in `private`, which Claude's file tools are denied. */
export const boxesFolder = (): string =>
  join(existsSync(home) ? realpathSync.native(home) : home, 'sandboxes');

/** A file of the build. Every bundle lies directly in its folder. */
export const builtFile = (name: string): string => join(import.meta.dirname, name);

/** Loads another bundle of the build, which until then costs no memory. */
export const importBundle = <Exports>(name: string) =>
  import(pathToFileURL(builtFile(`${name}.js`)).href) as Promise<Exports>;

/** Through its symlinks, as far as it exists. */
export function truePath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(truePath(dirname(path)), basename(path));
  }
}

/** Whether `path` is `folder` or lies under it. Both must be true paths. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
