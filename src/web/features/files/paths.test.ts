import { posix } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { editorLink } from './editor-links.ts';
import { absolutePath, parentPath } from './paths.ts';

test('paths resolve as on the host', async () => {
  const names = fc.array(fc.constantFrom('a', 'é b', 'c\\d', 'C:', '.', '..', ''));
  await fc.assert(
    fc.property(fc.constantFrom('/', '/home/p'), names, (folder, parts) => {
      expect(absolutePath(folder, parts.join('/'))).toBe(posix.resolve(folder, parts.join('/')));
    }),
  );
  expect(absolutePath('C:\\work\\p', 'src\\..\\a.ts')).toBe('C:/work/p/a.ts');
  expect(absolutePath('C:\\work', 'D:\\b.ts')).toBe('D:/b.ts');
  expect(absolutePath('\\\\server\\share', 'a')).toBe('//server/share/a');
  expect(parentPath('C:/work')).toBe('C:/');
});

test('a link names the file and line, here or over ssh', () => {
  const here = { path: '/p/a #1?.ts', line: 7, folder: '/p', sshHost: '' };
  const there = { ...here, sshHost: 'me@box' };
  expect(editorLink('VS Code', here)).toBe('vscode://file/p/a%20%231%3F.ts:7');
  expect(editorLink('Cursor', { ...here, path: 'C:/p/a.ts' })).toBe('cursor://file/C:/p/a.ts:7');
  expect(editorLink('VS Code', there)).toBe(
    'vscode://vscode-remote/ssh-remote+me@box/p/a%20%231%3F.ts:7',
  );
  expect(editorLink('Zed', there)).toBe('zed://ssh/me@box/p/a%20%231%3F.ts:7');
  expect(editorLink('PyCharm', here)).toBe(
    'jetbrains://pycharm/navigate/reference?project=p&path=a%20%231%3F.ts:6',
  );
  expect(() => editorLink('PyCharm', there)).toThrow('another machine');
});
