import { writeFile } from 'node:fs/promises';
import { join, normalize } from 'node:path';
import { wrapCommandWithSandboxLinux } from '@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js';
import { shellWord } from '../../../../core/shell-word.ts';
import { namesIn, readText } from '../../../../node/files.ts';
import { findProgram } from '../run-program.ts';
import { type Confined, fileRules, insertBefore, SHELL } from './confinement.ts';
import { seccompFilter } from './seccomp.ts';
import { TMPDIR_MOUNT_POINT } from './temporary-directory.ts';

const PROGRAM_FOLDERS = ['bin', 'sbin', 'lib', 'lib32', 'lib64', 'libexec', 'include', 'share'];

/** What programs need of /etc. The rest can hold passwords, such as a package mirror's. */
const SETTINGS = [
  /^(alternatives|ld\.so\..*|ld-musl.*|os-release|debian_version|localtime|timezone|terminfo)$/,
  /^(passwd|group|nsswitch\.conf|hosts|host\.conf|gai\.conf|services|protocols|shells)$/,
  /^(ca-certificates|crypto-policies|fonts|mime\.types|magic|inputrc|locale\.alias)$/,
  /^(java.*|python[\d.]*|perl)$/,
];

function systemPaths(): string[] {
  const settings = namesIn('/etc').filter((name) => SETTINGS.some((form) => form.test(name)));
  return [
    ...['/', '/usr', '/usr/local'].flatMap((base) => PROGRAM_FOLDERS.map((to) => join(base, to))),
    ...settings.map((name) => join('/etc', name)),
    ...['certs', 'cert.pem', 'openssl.cnf'].flatMap((name) => [
      join('/etc/ssl', name),
      join('/etc/pki/tls', name),
    ]),
    '/etc/pki/ca-trust',
    '/usr/local/go',
    '/nix/store',
    '/sys/devices/system/cpu',
  ];
}

function loadedLibraries(): string[] {
  // Or the report would look up the name of every connection's peer.
  const report = Object.assign(process.report, { excludeNetwork: true }).getReport();
  return (report as { sharedObjects: string[] }).sharedObjects;
}

/**
 * Conda's Node, for one, needs libraries from outside the system's folders. Only those files go in,
 * under the names that the loader asks for: those are links, which sandbox-runtime would drop.
 */
export function libraryFlags(loaded: string[], system: string[]): string[] {
  return loaded
    .map((path) => normalize(path))
    .filter((path) => /^\/.*\.so(\.[\d.]+)?$/.test(path))
    .filter((path) => !system.some((folder) => path.startsWith(`${folder}/`)))
    .map((path) => `--ro-bind-try ${shellWord(path)} ${shellWord(path)}`);
}

export const NO_BUBBLEWRAP =
  'The runtime engine needs bubblewrap. Install it: `sudo apt install bubblewrap`, or the same ' +
  'with dnf or pacman.';

/** The setting of the system that keeps bubblewrap from working, if one is known to. */
export function linuxAdvice(setting = (name: string) => readText(`/proc/sys/${name}`)): string {
  const is = (name: string, value: string) => setting(name)?.trim() === value;
  if (is('kernel/apparmor_restrict_unprivileged_userns', '1')) {
    return 'AppArmor restricts user namespaces here. Give bwrap a profile that has the rule `userns,` (see docs/sandbox-engines.md).';
  }
  if (is('kernel/unprivileged_userns_clone', '0')) {
    return 'Turn user namespaces on: `sudo sysctl kernel.unprivileged_userns_clone=1`.';
  }
  if (is('user/max_user_namespaces', '0')) {
    return 'Turn user namespaces on: `sudo sysctl user.max_user_namespaces=15000`.';
  }
  return 'It needs user namespaces, which most containers and WSL 1 do not offer.';
}

/** A shell's command line. `folder` is out of the sandbox's reach. */
export async function confineOnLinux(confined: Confined, folder: string): Promise<string> {
  const bwrapPath = findProgram('bwrap');
  if (!bwrapPath) throw new Error(NO_BUBBLEWRAP);
  const filterFile = join(folder, 'seccomp');
  await writeFile(filterFile, seccompFilter());
  const system = systemPaths();
  const line = await wrapCommandWithSandboxLinux({
    command: confined.command,
    binShell: SHELL,
    bwrapPath,
    ...fileRules(confined, system, ['/sys']),
    // With no proxy named, there is no way out at all.
    needsNetworkRestriction: true,
    // None of the machine's is in sight, and work inside needs its own.
    allowAllUnixSockets: true,
    // Its search for dotfiles to protect is for a sandbox in the user's own folder.
    ripgrepConfig: { command: 'true' },
  });
  // The library hides a folder under an empty one, where writes would succeed and then be lost.
  const covers = line.match(/(?<= --tmpfs )\/[\w.+-]+(?= )/g) ?? [];
  const flags = [
    ...libraryFlags(loadedLibraries(), system),
    ...covers.filter((cover) => cover !== '/tmp').map((cover) => `--remount-ro ${cover}`),
    `--bind ${shellWord(confined.temporaryDirectory)} ${TMPDIR_MOUNT_POINT}`,
    // Root needs no capability to change the kernel's settings there.
    ...(process.geteuid?.() === 0 ? ['--remount-ro /proc'] : []),
    '--unshare-ipc --unshare-cgroup-try --unshare-uts --seccomp 3',
  ];
  const full = insertBefore(line, ['--', SHELL, '-c', confined.command], ` ${flags.join(' ')}`);
  return `${full} 3<${shellWord(filterFile)}`;
}
