import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';

const root = join(import.meta.dirname, '..');
const read = (path: string) => readFileSync(join(root, path), 'utf8');
const manual = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

function tokensOf(page: string, type: string) {
  const found = [];
  void marked.walkTokens(marked.lexer(read(page)), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  tokensOf(page, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page: string) =>
  [...tokensOf(page, 'link'), ...tokensOf(page, 'image')]
    .filter(({ href }) => !/^\w+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = href.split('#');
      return { page, to: path ? join(dirname(page), path) : page, anchor };
    });

test('every link in the manual leads somewhere, and the README leads to every page', () => {
  const broken = ['README.md', 'CHANGELOG.md', ...manual]
    .flatMap(linksOf)
    .filter(
      ({ to, anchor }) =>
        !existsSync(join(root, to)) || (anchor && !anchorsOf(to).includes(anchor)),
    );
  expect(broken).toEqual([]);
  expect(linksOf('README.md').map(({ to }) => to)).toEqual(expect.arrayContaining(manual));
});

test('the pages that Ropewalk names in its messages come with the package', () => {
  const named = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!\.test)\.tsx?$/.test(name))
    .flatMap((name) => read(join('src', name)).match(/(?<=see )docs\/[\w-]+\.md/gi) ?? []);
  expect(named).not.toEqual([]);
  expect(manual).toEqual(expect.arrayContaining(named));
  expect(JSON.parse(read('package.json')).files).toContain('docs');
});
