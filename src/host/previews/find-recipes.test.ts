import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { describeRecipe } from './describe.ts';
import { findRecipes } from './find-recipes.ts';
import { LAUNCH_FILE, parseLaunchFile } from './launch-file.ts';

function found(files: Record<string, string | object>, inside = '.') {
  const folder = mkdtempSync(join(tmpdir(), 'ropewalk-recipes-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries({ '.git/HEAD': '', ...files })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    writeFileSync(join(folder, path), text);
  }
  const { recipes, problems } = findRecipes(join(folder, inside));
  return { commands: recipes.map(describeRecipe), problems };
}

const launching = (...configurations: unknown[]) => ({ [LAUNCH_FILE]: { configurations } });

test('a launch file can have comments, trailing commas, CRLF and a byte order mark', () => {
  const text = `\uFEFF{ // Servers\r\n"configurations": [{ "name": "é", "program": "$(x) y.js",\r
    /* all fields */ "runtimeArgs": ["--watch"], "args": ["--host", ""], "env": { "A": 1 },\r
    "cwd": "$\{workspaceFolder}/api", "port": 4000, "autoPort": true, },],}\r\n`;
  expect(found({ [LAUNCH_FILE]: text })).toEqual({
    commands: ["cd api && A=1 node --watch '$(x) y.js' --host ''"],
    problems: [],
  });
});

test('a port in the arguments moves with the server, unless it is fixed', () => {
  const python = {
    runtimeExecutable: 'python',
    runtimeArgs: ['runserver', '0.0.0.0:8000', '18000'],
  };
  const entries = launching(
    { ...python, name: 'a', port: 8000 },
    { ...python, name: 'b', port: 8000, autoPort: false },
    { name: 'c', runtimeExecutable: 'npx', runtimeArgs: ['vite', '--port=5173'], port: 5173 },
  );
  expect(found(entries).commands).toEqual([
    'python runserver 0.0.0.0:$PORT 18000',
    'python runserver 0.0.0.0:8000 18000',
    'npx vite --port=$PORT',
  ]);
});

test('a wrong entry is named, and the others stay', () => {
  const good = { name: 'good', url: 'http://localhost:3000' };
  const remote = { name: 'far', url: 'http://localhost.example:3000' };
  const { commands, problems } = found(launching(good, { ...good, port: '80' }, remote, good));
  expect(commands).toEqual(['Attach to http://localhost:3000/']);
  expect(problems).toEqual([
    expect.stringMatching(/configuration 2: port must be a number/),
    expect.stringMatching(/configuration 3: url must start with http:\/\/localhost/),
    expect.stringMatching(/configuration 4: an earlier one is named "good"/),
  ]);
  expect(found({ [LAUNCH_FILE]: '{\n"a": 1\n"b": 2}' }).problems).toEqual([
    '.claude/launch.json, line 3: comma expected.',
  ]);
});

test('each entry of any launch file becomes a server or a problem', async () => {
  const fields = ['name', 'program', 'runtimeExecutable', 'args', 'env', 'url', 'port', 'cwd'];
  const entry = fc.dictionary(fc.constantFrom(...fields), fc.oneof(fc.string(), fc.jsonValue()));
  await fc.assert(
    fc.property(fc.array(fc.oneof(entry, fc.jsonValue())), (configurations) => {
      const { recipes, problems } = parseLaunchFile(JSON.stringify({ configurations }), '/none');
      expect(recipes.length + problems.length).toBe(configurations.length);
    }),
  );
});

test('scripts are run by the package manager of the project, and shown in full', () => {
  const manifest = { scripts: { build: 'tsc', predev: 'make', dev: 'tsc && vite' } };
  const command = (files: object) =>
    found({ 'app/package.json': manifest, ...files }, 'app').commands.join();
  expect(command({})).toBe('npm run dev -- --port $PORT\n# predev: make\n# dev: tsc && vite');
  expect(command({ 'pnpm-lock.yaml': '' })).toMatch(/^pnpm run dev --port \$PORT\n/);
  expect(command({ 'app/bun.lock': '' })).toMatch(/^bun run dev --port/);
  const declared = { 'package.json': { packageManager: 'yarn@4.1.0' }, 'package-lock.json': '' };
  expect(command(declared)).toMatch(/^yarn run dev --port/);
  expect(found({ 'package.json': { scripts: { start: 'node .' } } }).commands).toEqual([
    'npm run start\n# start: node .',
  ]);
  expect(found({ 'package.json': '{' }).problems[0]).toContain('package.json cannot be read');
  expect(found({ 'package.json': {}, 'index.html': '' }).commands).toEqual([
    "Serve this folder's files",
  ]);
});
