// Runs on a machine that the hub reaches over ssh, with nothing installed yet: it is sent as an
// argument to Node. It installs what is missing, and then becomes the bridge to the host there.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { claudePackage, type Wanted } from '../../contract/ssh-setup.ts';
import { messageOf } from '../../core/format.ts';
import { readText } from '../../node/files.ts';
import { loginEnvironment } from '../../node/login-shell.ts';
import { platform } from '../../node/platform/index.ts';
import type * as Bridge from './bridge-main.ts';
import { PLATFORM, Receiver, report } from './receiver.ts';

/** They describe this connection, which the host outlives. */
const OF_THE_LINK = ['SSH_CLIENT', 'SSH_CONNECTION', 'SHLVL', 'PWD', 'OLDPWD', '_'];

/** Apart from a Ropewalk of the machine's own, and from machines that share its home folder. */
function rootFor(hubId: string): string {
  const machine = readText('/etc/machine-id')?.trim() ?? '';
  const name = createHash('sha256').update(`${hubId} ${machine}`).digest('hex').slice(0, 12);
  return join(homedir(), '.ropewalk-remote', name);
}

/** A command from ssh lacks most of what the user's start-up files set. */
async function takeLoginEnvironment(state: string): Promise<void> {
  const { env } = process;
  Object.assign(env, await loginEnvironment(env.SHELL ?? '/bin/sh', env));
  for (const name of OF_THE_LINK) delete env[name];
  env.ROPEWALK_MACHINE_HOME = resolve(env.ROPEWALK_HOME || platform.getDefaultStateDirectory());
  env.ROPEWALK_HOME = state;
}

async function setUp({ hubId, build, sdkVersion }: Wanted): Promise<void> {
  const root = rootFor(hubId);
  const programs = join(root, 'programs');
  mkdirSync(programs, { recursive: true, mode: 0o700 });
  const folders = {
    build: join(programs, `${build}-${PLATFORM.name}`),
    claude: join(programs, `claude-${sdkVersion}`),
  };
  const receiver = new Receiver();
  await Promise.all([
    receiver.ensure('build', folders.build),
    takeLoginEnvironment(join(root, 'state')),
  ]);

  const bridgeUrl = pathToFileURL(join(folders.build, 'dist/bridge.js')).href;
  const bridge = (await import(bridgeUrl)) as typeof Bridge;
  if (await bridge.lacksClaude()) {
    await receiver.ensure('claude', folders.claude);
    const link = join(folders.build, 'node_modules', claudePackage(PLATFORM));
    rmSync(link, { force: true });
    symlinkSync(folders.claude, link);
  }
  receiver.close();

  const { stream, secret, identity, isNew } = await bridge.reachHost();
  // Only now is it certain that no host runs from another build.
  const unused = isNew ? readdirSync(programs).map((name) => join(programs, name)) : [];
  for (const folder of unused.filter((each) => !Object.values(folders).includes(each))) {
    rmSync(folder, { recursive: true, force: true });
  }
  report({ type: 'ready', secret, identity });
  process.stdin.pipe(stream).pipe(process.stdout);
  stream.on('error', () => {}).on('close', () => process.stdout.write('', () => process.exit()));
}

process.title = 'ropewalk link';
process.stdout.on('error', () => process.exit());
try {
  await setUp(JSON.parse(process.argv[1] ?? '') as Wanted);
} catch (error) {
  report({ type: 'failed', problem: messageOf(error) });
  process.stdout.write('', () => process.exit(1));
}
