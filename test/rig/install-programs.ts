// Installs the programs that the tests drive, unless they are there.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { findChromium, HEADLESS_SHELL } from './chromium.ts';
import { hasNginx, unpackNginx } from './nginx.ts';

/** By Debian's package. */
const PROGRAMS = {
  direnv: 'direnv',
  gh: 'gh',
  'git-crypt': 'git-crypt',
  'git-lfs': 'git-lfs',
  less: 'less',
  lsof: 'lsof',
  procps: 'ps',
  openssl: 'openssl',
  systemd: 'systemd-inhibit',
  'dbus-daemon': 'dbus-daemon',
};
/** The same, for those whose recommended packages would take long to install. */
const LEAN_PROGRAMS = {
  bubblewrap: 'bwrap',
  curl: 'curl',
  podman: 'podman',
  runc: 'runc',
  'openssh-server': 'sshd',
};

const env = {
  ...process.env,
  PATH: `${process.env.PATH}:/usr/sbin`,
  DEBIAN_FRONTEND: 'noninteractive',
};
const run = (command: string) => execSync(command, { env, stdio: 'inherit' });
const isMissing = (program: string) =>
  spawnSync('sh', ['-c', `command -v ${program}`], { env }).status !== 0;

const missingOf = (programs: Record<string, string>) =>
  Object.entries(programs).flatMap(([name, program]) => (isMissing(program) ? name : []));

const missing = missingOf(PROGRAMS);
const lean = missingOf(LEAN_PROGRAMS);
// For the stand-in logind.
if (spawnSync('/usr/bin/python3', ['-c', 'import dbus, gi']).status !== 0) {
  missing.push('python3-dbus', 'python3-gi');
}
if (existsSync('/etc/debian_version') && process.getuid?.() === 0) {
  if (!findChromium()) missing.push('chromium');
  if (isMissing(HEADLESS_SHELL)) missing.push(HEADLESS_SHELL);
  const install = `apt-get install -y -qq ${missing.join(' ')}`;
  if (missing.length + lean.length > 0 || !hasNginx()) run('apt-get update -qq');
  if (missing.length > 0) run(install);
  if (lean.length > 0) run(`apt-get install -y -qq --no-install-recommends ${lean.join(' ')}`);
  if (!hasNginx()) unpackNginx();
} else {
  if (!findChromium()) run('npx playwright-core install chromium');
  if (!hasNginx()) missing.push('nginx');
  missing.push(...lean);
  if (missing.length > 0) console.warn(`Some tests need these installed: ${missing.join(', ')}`);
}
