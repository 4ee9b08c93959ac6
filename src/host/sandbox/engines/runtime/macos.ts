import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { shellWord } from '../../../../core/shell-word.ts';
import { type Confined, fileRules, insertBefore, SHELL } from './confinement.ts';

const HOMEBREW = ['bin', 'sbin', 'lib', 'libexec', 'include', 'share', 'opt', 'Cellar'];
const SETTINGS = ['hosts', 'passwd', 'group', 'services', 'protocols', 'shells', 'ssl'];

/** Not all of /System: /System/Volumes/Data is a second path to the users' files. */
const SYSTEM_PATHS = [
  '/bin',
  '/sbin',
  '/usr/bin',
  '/usr/sbin',
  '/usr/lib',
  '/usr/libexec',
  '/usr/share',
  '/System/Library',
  '/System/Cryptexes',
  '/System/Volumes/Preboot/Cryptexes',
  '/Library/Apple',
  '/Library/Developer/CommandLineTools',
  '/Applications/Xcode.app',
  '/private/var/select',
  '/private/var/db/timezone',
  '/private/var/db/dyld',
  ...SETTINGS.map((name) => `/private/etc/${name}`),
  ...['/opt/homebrew', '/usr/local'].flatMap((prefix) =>
    [...HOMEBREW, 'etc/openssl@3', 'etc/ca-certificates'].map((name) => `${prefix}/${name}`),
  ),
];

/** Links on the way to those. The library would name their targets instead. */
const LINKS = [
  '/etc',
  '/var',
  '/tmp',
  '/private/etc/localtime',
  '/private/var/db/xcode_select_link',
];
const DEVICES = ['/dev/null', '/dev/zero', '/dev/random', '/dev/urandom', '/dev/dtracehelper'];

/** The library allows these for a sandbox in the user's own folder: keychains, and opening apps. */
const SERVICES = [
  'com.apple.SecurityServer',
  'com.apple.securityd.xpc',
  'com.apple.coreservices.launchservicesd',
  'com.apple.lsd.mapdb',
  'com.apple.distributed_notifications@Uv3',
];

const each = (filter: string, values: string[]) =>
  values.map((value) => `(${filter} ${JSON.stringify(value)})`).join(' ');

/** They follow the library's rules, and so overrule them. */
function ownRules(writableDirectories: string[]): string[] {
  return [
    `(allow file-read* ${each('literal', LINKS)})`,
    `(allow file-read* file-write-data ${each('literal', DEVICES)} (subpath "/dev/fd"))`,
    // Git's and Claude's own settings too. The root itself stays, or a link could take its place.
    `(allow file-write* file-write-create file-write-unlink ${each('subpath', writableDirectories)})`,
    `(deny file-write-unlink ${each('literal', writableDirectories)})`,
    // The library's `allowPty` would open the user's terminals. The extension marks its own.
    '(allow pseudo-tty)',
    '(allow file-read* file-write* file-ioctl (literal "/dev/ptmx"))',
    '(allow file-read* file-write* (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))',
    '(allow file-ioctl (regex #"^/dev/ttys"))',
    // The guest lists its processes with lsof, and os.uptime() reads the boot time.
    '(allow process-info-listpids)',
    '(allow sysctl-read (sysctl-name "kern.boottime"))',
    `(deny mach-lookup ${each('global-name', SERVICES)})`,
    '(deny user-preference-read distributed-notification-post)',
  ];
}

/** A shell's command line. Loopback is the machine's, so one port of it is all that is allowed. */
export function confineOnMacos(confined: Confined, proxyPort?: number): string {
  const { command, root, temporaryDirectory } = confined;
  const writableDirectories = [root, temporaryDirectory];
  const readable = [...confined.readable, temporaryDirectory];
  const pattern = [root, ...readable].find((path) => /[*?[\]]/.test(path));
  if (pattern) throw new Error(`sandbox-runtime would take ${pattern} for a pattern of paths.`);
  const line = wrapCommandWithSandboxMacOS({
    command,
    binShell: SHELL,
    ...fileRules({ ...confined, readable }, SYSTEM_PATHS),
    needsNetworkRestriction: true,
    httpProxyPort: proxyPort,
    allowUnixSockets: writableDirectories,
  });
  // With no space before it, this continues the word that holds the profile.
  return insertBefore(
    line,
    [SHELL, '-c', command],
    shellWord(`\n${ownRules(writableDirectories).join('\n')}`),
  );
}
