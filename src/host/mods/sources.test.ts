import { isAbsolute, join, relative } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../contract/limits.ts';
import { parseAddress } from './address.ts';
import { pathProblem, withChanges } from './files.ts';
import { banOnMods, banOnSources, WRITTEN_HERE } from './policy.ts';
import { tooOldForMods } from './support.ts';

const madeOf = (...parts: string[]) => fc.string({ unit: fc.constantFrom(...parts), maxLength: 6 });

function parsedOrRefused(text: string) {
  try {
    return parseAddress(text);
  } catch (error) {
    if (error.code !== 'BAD_REQUEST') throw error;
    return undefined;
  }
}

test('no address gives git an option, or a program to run', async () => {
  const address = madeOf(
    'https://',
    'ext::',
    'git@',
    '--upload-pack=',
    'a',
    '/',
    ':',
    '#',
    ' ',
    '-',
  );
  await fc.assert(
    fc.property(address, (text) => {
      const parsed = parsedOrRefused(text);
      if (parsed?.kind !== 'git') return;
      const { url, repo, ref = 'HEAD' } = parsed.source;
      expect(url ?? repo).not.toMatch(/^-|^\w+::|\s/);
      expect(ref).not.toMatch(/^-|[\s:]/);
    }),
    { numRuns: 1000 },
  );
  expect(parseAddress('git@example.com:a/b.git#v1')).toEqual({
    kind: 'git',
    source: { source: 'git', url: 'git@example.com:a/b.git', ref: 'v1' },
  });
  expect(parseAddress('timer@shop')).toEqual({
    kind: 'marketplace',
    name: 'shop',
    plugin: 'timer',
  });
});

test('a file that is accepted stays in the mod, under its own name', async () => {
  await fc.assert(
    fc.property(madeOf('..', '.', '/', '\\', 'a', 'é', ' ', '\n', 'C:'), (path) => {
      if (pathProblem(path)) return;
      expect(isAbsolute(path)).toBe(false);
      expect(relative('/mod', join('/mod', path))).toBe(path);
      expect(path.split('/')).not.toContain('..');
    }),
    { numRuns: 1000 },
  );
  expect(pathProblem('hooks/café $(x).ts')).toBeUndefined();
  expect(() => withChanges([], { 'a.ts': '', 'A.ts': '' })).toThrow('name of another');
  expect(() => withChanges([], { a: 'x'.repeat(LIMITS.modBytes + 1) })).toThrow('over the limit');
});

test('a blocked repository is blocked however it is spelled', async () => {
  const urls = fc.tuple(
    fc.constantFrom('https://github.com/', 'git@github.com:', 'ssh://git@WWW.GitHub.com:22/'),
    fc.mixedCase(fc.constant('acme/mods')),
    fc.constantFrom('', '.git', '/', '.git/'),
  );
  await fc.assert(
    fc.property(urls, fc.constantFrom('acme/mods', 'acme/*'), (parts, repo) => {
      const sources = [WRITTEN_HERE, { source: 'git', url: parts.join('') }];
      const blocking = (name) => ({ blockedMarketplaces: [{ source: 'github', repo: name }] });
      expect(banOnSources(blocking(repo), sources)).toContain('blockedMarketplaces');
      expect(banOnSources(blocking('acme/mod'), sources)).toBeUndefined();
    }),
  );
});

test.each([
  [{ source: 'github', repo: 'acme/*' }, { repo: 'acme/x' }, { repo: 'acme-evil/x' }],
  [{ source: 'github', repo: 'a/b', ref: 'v1' }, { repo: 'a/b', ref: 'v1' }, { repo: 'a/b' }],
  [
    { source: 'hostPattern', hostPattern: '^git\\.example$' },
    { url: 'git@git.example:a' },
    { url: 'https://git.example@evil.example/a' },
  ],
  [
    { source: 'pathPattern', pathPattern: '^/opt/' },
    { source: 'directory', path: '/opt/a' },
    { source: 'directory', path: '/home/opt/a' },
  ],
  [WRITTEN_HERE, WRITTEN_HERE, { source: 'directory', path: '/a' }],
])('%o allows one source and not another', (entry, allowed, other) => {
  const managed = { strictKnownMarketplaces: [entry] };
  expect(banOnSources(managed, [allowed])).toBeUndefined();
  expect(banOnSources(managed, [other])).toContain('do not allow');
  expect(banOnSources({ strictKnownMarketplaces: [] }, [allowed])).toContain('do not allow');
});

test("the built-in guard's option bans every mod", () => {
  const options = { allowManagedModsOnly: true };
  const pluginConfigs = { 'cc-plugin-sec-default@builtin': { options } };
  expect(banOnMods({ pluginConfigs })).toContain('allowManagedModsOnly');
  expect(banOnMods({})).toBeUndefined();
});

test('a claude from before mods is told to update', () => {
  expect(tooOldForMods('2.1.286')).toContain('claude update');
  expect(['2.1.287', '2.1.1000', '2.10.0'].filter(tooOldForMods)).toEqual([]);
});
