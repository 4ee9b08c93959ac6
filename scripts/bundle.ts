import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import { build as rolldown } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };
import { MIN_NODE_MAJOR } from '../src/node/node-version.js';

const root = join(import.meta.dirname, '..');

/** The hub and the host are one file each, so an upgrade pulls nothing from under them. */
const PROGRAMS = [
  { name: 'cli', entry: 'src/cli/bin.ts', split: true },
  { name: 'hub', entry: 'src/hub/main.ts', split: false },
  { name: 'ssh', entry: 'src/hub/machines/ssh/ssh-main.ts', split: false },
  { name: 'installer', entry: 'src/host/ssh/installer-main.ts', split: false },
  { name: 'bridge', entry: 'src/host/ssh/bridge-main.ts', split: false },
  { name: 'calendar', entry: 'src/hub/schedules/calendar.ts', split: false },
  { name: 'host', entry: 'src/host/main.ts', split: false },
  { name: 'sandboxes', entry: 'src/host/sandbox/kit.ts', split: false },
  { name: 'mods', entry: 'src/host/mods/kit.ts', split: false },
  { name: 'guest', entry: 'src/host/guest/guest-main.ts', split: false },
  { name: 'telegram', entry: 'src/hub/telegram/telegram-main.ts', split: false },
  { name: 'indexer', entry: 'src/host/search/indexer-main.ts', split: false },
  { name: 'dialer', entry: 'src/host/dial-out/dialer-main.ts', split: false },
  { name: 'hook', entry: 'src/host/outside/hook-main.ts', split: false },
  { name: 'terminal', entry: 'src/host/terminal/terminal-main.ts', split: false },
  { name: 'watchdog', entry: 'src/host/processes/watchdog-main.ts', split: false },
];

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

/** Names this exact build, by which a hub tells that a host is of another one. */
async function buildId(): Promise<string> {
  const hash = createHash('sha256');
  const inputs = [
    ...['package.json', 'package-lock.json', 'vite.config.ts'].map((name) => join(root, name)),
    ...(await filesUnder(join(root, 'deploy/image'))),
    ...(await filesUnder(join(root, 'mods'))),
    ...(await filesUnder(join(root, 'scripts'))),
    ...(await filesUnder(join(root, 'src'))),
  ];
  // An install from git can come without the lock file.
  for (const file of inputs.filter(existsSync)) hash.update(await readFile(file));
  return hash.digest('hex').slice(0, 12);
}

/** The licences of the packages that were bundled in, which must travel with their code. */
async function licencesOf(moduleIds: string[]): Promise<string> {
  const folders = moduleIds.flatMap(
    (id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? [],
  );
  const sections = [];
  for (const folder of new Set(folders.sort())) {
    const name = (await readdir(folder)).find((each) => /^licen[cs]e/i.test(each));
    const text = name ? await readFile(join(folder, name), 'utf8') : '';
    sections.push(`## ${folder.split(/node_modules./).at(-1)}\n\n${text}`);
  }
  return sections.join('\n');
}

/** The host carries it as text, so that it goes wherever the host goes and outlasts an upgrade. */
async function safetyModSource(): Promise<string> {
  const { output } = await rolldown({
    input: join(root, 'src/host/mod-safety/mod/safety-main.ts'),
    write: false,
    // Claude Code reads a mod's source to tell what it hooks, and needs it spelt as it was written.
    output: { minify: { mangle: false, compress: false }, comments: false },
  });
  return output[0].code;
}

async function bundlePrograms(outDir: string, build: string): Promise<void> {
  const define = {
    ROPEWALK_SAFETY_MOD: JSON.stringify(await safetyModSource()),
    ROPEWALK_VERSION: JSON.stringify(manifest.version),
    ROPEWALK_BUILD: JSON.stringify(build),
  };
  const inject = {
    FormData: [join(root, 'scripts/no-form-data.ts'), 'FormData'] as [string, string],
  };
  const alias = {
    // Its CommonJS build hides its imports from a bundler.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    bufferutil: join(root, 'scripts/word-masks.ts'),
  };
  const kept = Object.keys(manifest.dependencies);
  const moduleIds: string[] = [];
  for (const { name, entry, split } of PROGRAMS) {
    const { output } = await rolldown({
      input: { [name]: join(root, entry) },
      platform: 'node',
      external: (id) => kept.some((dependency) => id.startsWith(dependency)),
      resolve: { alias },
      transform: { define, inject, target: `node${MIN_NODE_MAJOR}` },
      output: {
        dir: outDir,
        codeSplitting: split,
        chunkFileNames: `${name}-[name].js`,
        // Names stay for stack traces; the rest only costs start-up time and memory.
        // One character past Latin-1 would have V8 keep the whole source at two bytes each.
        minify: { mangle: false, codegen: { removeWhitespace: true, asciiOnly: true } },
      },
    });
    moduleIds.push(...output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])));
  }
  await writeFile(join(outDir, 'licenses.md'), await licencesOf(moduleIds));
  await chmod(join(outDir, 'cli.js'), 0o755);
}

async function bundlePage(outDir: string): Promise<void> {
  const { build: vite } = await import('vite');
  await vite({
    configFile: join(root, 'vite.config.ts'),
    logLevel: 'warn',
    build: { outDir, emptyOutDir: true },
  });
  // At the root and under a fixed name, as a browser needs it.
  await rolldown({
    input: join(root, 'src/web/features/notifications/service-worker.ts'),
    output: { file: join(outDir, 'sw.js'), format: 'iife', minify: true },
  });
  const texts = (await filesUnder(outDir)).filter((file) => /\.(js|css)$/.test(file));
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9 };
  await Promise.all(
    texts.map(async (file) => {
      const packed = await promisify(brotliCompress)(await readFile(file), { params });
      await writeFile(`${file}.br`, packed);
    }),
  );
}

/** What the image for sandboxes is built from. */
async function writeImageSources(outDir: string): Promise<void> {
  await cp(join(root, 'deploy/image'), outDir, { recursive: true });
  const { dependencies } = manifest;
  await writeFile(join(outDir, 'package.json'), JSON.stringify({ private: true, dependencies }));
}

/** Does nothing if `outDir` holds this very build, so what is slow to load comes after that check. */
export async function bundle(outDir: string): Promise<void> {
  const build = await buildId();
  const stamp = join(outDir, 'build.txt');
  if ((await readFile(stamp, 'utf8').catch(() => '')) === build) return;
  console.error('Building Ropewalk…');
  await rm(outDir, { recursive: true, force: true });
  await Promise.all([bundlePrograms(outDir, build), bundlePage(join(outDir, 'web'))]);
  const { describeApi } = await import('./openapi.ts');
  await writeFile(join(outDir, 'openapi.json'), JSON.stringify(await describeApi()));
  await writeImageSources(join(outDir, 'image'));
  await cp(join(root, 'mods'), join(outDir, 'mods'), { recursive: true });
  await writeFile(stamp, build);
}
