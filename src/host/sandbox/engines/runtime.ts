// The default engine: @anthropic-ai/sandbox-runtime, which is bubblewrap on Linux and Seatbelt on
// macOS. Only its command lines are used: its manager is one for the process, and has its own proxy.
import { realpathSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../../core/format.ts';
import { shellWord } from '../../../core/shell-word.ts';
import { errorCode, namesIn } from '../../../node/files.ts';
import { boxesFolder } from '../../../node/paths.ts';
import type { Supervised } from '../../processes/supervisor.ts';
import { MARK_VARIABLE } from '../../processes/tree-members.ts';
import { guestEnvironment } from '../layout.ts';
import type { Attachment, Box, BoxSpec, Engine } from './engine.ts';
import { findProgram, runProgram } from './run-program.ts';
import { type Confined, throughBash } from './runtime/confinement.ts';
import { processLimit, scope } from './runtime/limits.ts';
import { confineOnLinux, linuxAdvice, NO_BUBBLEWRAP } from './runtime/linux.ts';
import { confineOnMacos } from './runtime/macos.ts';
import { writeProgram } from './runtime/program.ts';
import { openProxyDoor } from './runtime/proxy-door.ts';
import {
  createLinkedDirectory,
  createMountedDirectory,
  findLinkedDirectory,
  TMPDIR_MOUNT_POINT,
} from './runtime/temporary-directory.ts';

const isMacos = process.platform === 'darwin';
const SYSTEM_PATH = [
  ...(isMacos ? ['/opt/homebrew/bin'] : []),
  '/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin:/usr/local/go/bin',
].join(':');

const folderOf = (id: string) => join(boxesFolder(), id);
const rootOf = (id: string) => join(folderOf(id), 'root');

const confine = async (confined: Confined, folder: string, proxyPort?: number) =>
  isMacos ? confineOnMacos(confined, proxyPort) : confineOnLinux(confined, folder);

/** The system's own tools follow no link, and manage trees deeper than a path can be long. */
async function remove(folder: string): Promise<void> {
  const env = { PATH: SYSTEM_PATH };
  const removeAll = () => runProgram('rm', ['-rf', '--', folder], env);
  await removeAll().catch(async () => {
    if (isMacos)
      await runProgram('chflags', ['-R', 'nouchg,nouappnd', folder], env).catch(() => {});
    await runProgram('chmod', ['-R', 'u+rwX', folder], env).catch(() => {});
    await removeAll();
  });
}

async function removeSandbox(id: string): Promise<void> {
  const temporaryDirectory = await findLinkedDirectory(folderOf(id));
  if (temporaryDirectory) await remove(temporaryDirectory);
  await remove(folderOf(id));
}

async function startGuest({ id, settings, supervisor, filter }: BoxSpec): Promise<Attachment> {
  const [folder, root] = [folderOf(id), rootOf(id)];
  const [program, limits, temporaryDirectory] = await Promise.all([
    writeProgram(join(folder, 'program')),
    scope(settings),
    isMacos ? createLinkedDirectory(folder) : createMountedDirectory(folder),
  ]);
  const variables = {
    ...guestEnvironment(root, program.claude, isMacos ? temporaryDirectory : TMPDIR_MOUNT_POINT),
    PATH: `${program.bin}:${SYSTEM_PATH}`,
  };
  const words = [
    ...Object.entries(variables).map(([name, value]) => `${name}=${value}`),
    ...processLimit(settings),
    ...program.command,
  ];
  const mark = `${MARK_VARIABLE}="$${MARK_VARIABLE}"`;
  const command = `exec /usr/bin/env -i ${mark} ${words.map(shellWord).join(' ')}`;

  const door = isMacos ? await openProxyDoor(filter) : undefined;
  try {
    const confined = { command, root, temporaryDirectory, readable: program.readable };
    const line = await confine(confined, folder, door?.port);
    const prefix = limits.words.map(shellWord).join(' ');
    const guest = supervisor.spawn(...throughBash(`${prefix} ${line}`), {
      cwd: root,
      env: { PATH: SYSTEM_PATH, ...limits.env },
    });
    if (door) guest.child.once('exit', door.close).once('error', door.close);
    return { process: guest, proxyUrl: door?.url };
  } catch (error) {
    door?.close();
    throw error;
  }
}

function boxOf(spec: BoxSpec): Box {
  let guest: Supervised | undefined;
  return {
    async attach() {
      await guest?.end();
      const attachment = await startGuest(spec);
      guest = attachment.process;
      return attachment;
    },
    async destroy() {
      await guest?.end();
      await removeSandbox(spec.id);
    },
  };
}

/** Runs a command that does nothing, confined as a guest would be. */
async function rehearse(): Promise<void> {
  const root = realpathSync(await mkdtemp(join(tmpdir(), 'ropewalk-')));
  try {
    const line = await confine(
      { command: ':', root, temporaryDirectory: root, readable: [] },
      root,
    );
    await runProgram(...throughBash(line), { PATH: SYSTEM_PATH });
  } finally {
    await rm(root, { recursive: true });
  }
}

let hasWorked = false;

async function problem(): Promise<string | undefined> {
  if (!isMacos && process.platform !== 'linux') {
    return 'The runtime engine needs Linux or macOS: on Windows it could not keep one sandbox from another. Choose the container engine, or run Ropewalk in WSL 2.';
  }
  if (!isMacos && !findProgram('bwrap')) return NO_BUBBLEWRAP;
  try {
    if (!hasWorked) await rehearse();
    hasWorked = true;
    return undefined;
  } catch (error) {
    const advice = isMacos ? 'Choose the container engine.' : linuxAdvice();
    return `The runtime engine cannot make a sandbox (${messageOf(error)}). ${advice}`;
  }
}

export const runtimeEngine: Engine = {
  problem,
  rootOf,

  async create(spec) {
    const cause = await problem();
    if (cause) throw new Error(cause);
    if (namesIn(boxesFolder()).includes(spec.id)) await removeSandbox(spec.id);
    await mkdir(rootOf(spec.id), { recursive: true, mode: 0o700 });
    return boxOf(spec);
  },

  async find(spec) {
    const names = await readdir(folderOf(spec.id)).catch((error: unknown): string[] => {
      if (errorCode(error) === 'ENOENT') return [];
      throw error;
    });
    return names.includes('root') ? boxOf(spec) : undefined;
  },

  async sweep(_, keeps) {
    for (const id of namesIn(boxesFolder())) if (!keeps(id)) await removeSandbox(id);
  },
};
