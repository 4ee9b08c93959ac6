// Finds programs without letting the working directory, which may be untrusted, supply them.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { platform } from './platform/index.ts';

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** An empty or relative entry of `PATH`, such as `node_modules/.bin`, is in the working directory. */
export const getAbsoluteDirectories = (searchPath = ''): string[] =>
  searchPath
    .split(delimiter)
    // Windows allows quotes around an entry.
    .map((entry) => entry.replace(/^"(.*)"$/, '$1'))
    .filter((entry) => isAbsolute(entry));

/** Searches the absolute entries of `PATH`, then `fallbackDirectories`. */
export function findOnPath(name: string, fallbackDirectories: string[] = []): string | undefined {
  return [...getAbsoluteDirectories(process.env.PATH), ...fallbackDirectories]
    .map((directory) => join(directory, name + platform.executableSuffix))
    .find(isProgram);
}

/** With no `PATH` left, the system's default applies. An empty one means the working directory. */
export function removeRelativePathEntries(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const entries = Object.entries(env).map(([name, value]) =>
    // Windows spells it Path.
    /^path$/i.test(name)
      ? [name, getAbsoluteDirectories(value).join(delimiter) || undefined]
      : [name, value],
  );
  return Object.fromEntries(entries) as NodeJS.ProcessEnv;
}
