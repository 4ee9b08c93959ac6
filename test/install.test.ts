import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { testWorld } from './rig/start.ts';

const checkout = join(import.meta.dirname, '..');
const INSTALL_TIMEOUT_MS = 300_000;

// npm keeps this machine's registry and cache; Ropewalk itself runs only in the world.
const npmEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(NODE_ENV|VITEST|CLAUDE|ANTHROPIC)/.test(name),
    ),
  ),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

async function run(cwd, command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env: npmEnvironment });
  return stdout.trim();
}

/** Native programs that a build never runs. They are over half of what npm would unpack for it. */
const NOT_FOR_BUILDING = /@(anthropic-ai|biomejs|typescript|oxlint|oxlint-tsgolint|napi-rs)\//;

/** Spares npm what has no bearing on whether the package builds. */
async function shortenInstall(world, lockFile) {
  const registry = (await run(checkout, 'npm', 'config', 'get', 'registry')).replace(/\/$/, '');
  const lock = JSON.parse(world.read(lockFile));
  for (const [path, entry] of Object.entries<any>(lock.packages).filter(([path]) => path)) {
    // For another system, so npm passes it over.
    if (entry.optional && entry.os && NOT_FOR_BUILDING.test(path)) entry.os = ['aix'];
    // With no address, npm reads the list of each package's versions to find one.
    const name = entry.name ?? path.split('node_modules/').at(-1);
    entry.resolved = `${registry}/${name}/-/${basename(name)}-${entry.version}.tgz`;
  }
  world.write(lockFile, lock);
}

function linkClaudeInto(prefix) {
  const scope = 'node_modules/@anthropic-ai';
  for (const name of readdirSync(join(checkout, scope))) {
    if (!name.startsWith('claude-agent-sdk-')) continue;
    symlinkSync(join(checkout, scope, name), join(prefix, scope, name));
  }
}

async function expectConversation(world, bin) {
  world.cliPath = realpathSync(bin);
  const { url } = await world.json('--no-open');
  expect(await (await fetch(url)).text()).toContain('<title>Ropewalk</title>');
  const { id } = await world.json('new', 'Hello');
  await world.json('wait', id);
  expect((await world.json('show', id)).items[1].text).toBe('Echo: Hello');
}

test('installed from `npm pack`, it holds a conversation', {
  timeout: INSTALL_TIMEOUT_MS,
}, async () => {
  const world = await testWorld();
  const [source, prefix] = [join(world.root, 'source'), join(world.root, 'prefix')];
  cpSync(dirname(world.cliPath), join(source, 'dist'), { recursive: true });
  cpSync(join(checkout, 'package.json'), join(source, 'package.json'));
  // This run's build is in place already; the install from git is what tests `prepare`.
  await run(source, 'npm', 'pkg', 'delete', 'scripts.prepare');
  const tarball = join(source, await run(source, 'npm', 'pack', '--silent'));
  await run(
    world.root,
    'npm',
    'install',
    '--global',
    '--prefix',
    prefix,
    '--prefer-offline',
    '--ignore-scripts',
    tarball,
  );
  await expectConversation(world, join(prefix, 'bin/ropewalk'));
});

test('installed from a git URL, it holds a conversation', {
  timeout: INSTALL_TIMEOUT_MS,
}, async () => {
  const world = await testWorld();
  const [source, prefix] = [join(world.root, 'source'), join(world.root, 'prefix')];
  const files = (await run(checkout, 'git', 'ls-files', '-co', '--exclude-standard')).split('\n');
  mkdirSync(source);
  for (const file of files.filter((name) => existsSync(join(checkout, name)))) {
    cpSync(join(checkout, file), join(source, file));
  }
  await shortenInstall(world, join(source, 'package-lock.json'));
  world.commitAll(source);

  const url = `git+${pathToFileURL(source).href}`;
  mkdirSync(prefix);
  // These come the same way for any install, and the one from `npm pack` fetches them.
  const omitted = ['--omit=optional', '--omit=peer'];
  await run(prefix, 'npm', 'install', '--prefix', '.', '--prefer-offline', ...omitted, url);
  linkClaudeInto(prefix);
  await expectConversation(world, join(prefix, 'node_modules/.bin/ropewalk'));
});
