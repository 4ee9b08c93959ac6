import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { assertUtf8ExceptComments, decodeUtf8 } from './utf8.ts';

test('UTF-8 is decoded without its byte order mark, and other encodings are refused', () => {
  const decode = (bytes: Buffer) => () => decodeUtf8(bytes, 'notes.md');
  expect(decode(Buffer.from('\uFEFFcafé'))()).toBe('café');
  expect(decode(Buffer.from('a\r\ncafé', 'latin1'))).toThrow(
    'notes.md is not UTF-8 text, at line 2',
  );
  for (const text of ['\uFEFFplain', 'plain']) {
    expect(decode(Buffer.from(text, 'utf16le'))).toThrow('at line 1');
    expect(decode(Buffer.from(text, 'utf16le').swap16())).toThrow('at line 1');
  }
});

test('the comments of a pattern file can have any encoding', () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'utf8-'));
  const path = join(directory.path, '.worktreeinclude');
  writeFileSync(path, '# clés\r\n.env\r\n', 'latin1');
  expect(() => assertUtf8ExceptComments(path)).not.toThrow();
  writeFileSync(path, '# clés\r\nclés.env\r\n', 'latin1');
  expect(() => assertUtf8ExceptComments(path)).toThrow('at line 2');
});
