import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../core/format.ts';
import { isObject } from '../../core/json.ts';
import { badRequest } from '../../node/errors.ts';
import { replaceFile } from '../../node/files.ts';
import { readUtf8File } from '../../node/utf8.ts';

function parse(path: string, text: string): object {
  try {
    const value: unknown = JSON.parse(text.trim() || '{}');
    if (isObject(value)) return value;
    throw new Error('it is not an object');
  } catch (error) {
    throw badRequest(`${path} is not valid settings, and was left as it is: ${messageOf(error)}`);
  }
}

/** Changes a Claude Code settings file, and keeps its other content, its layout and any symlink. */
export function editSettingsFile<Settings>(path: string, edit: (settings: Settings) => void): void {
  const file = existsSync(path) ? realpathSync(path) : path;
  const text = readUtf8File(file) ?? '';
  const settings = parse(path, text) as Settings;
  edit(settings);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const content = `${JSON.stringify(settings, null, indent)}\n`.replaceAll('\n', lineEnd);
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, content, statSync(file, { throwIfNoEntry: false })?.mode);
}
