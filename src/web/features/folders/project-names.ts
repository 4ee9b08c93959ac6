import { folderName, splitPath } from './paths.ts';

function withParent(path: string): string {
  const above = splitPath(splitPath(path).parent.slice(0, -1)).name;
  return above ? `${folderName(path)} (${above})` : path;
}

/** Each project's name by its folder. Twins add the folder above, or go by their whole path. */
export function projectNames(projects: Iterable<string>): Map<string, string> {
  const names = new Map([...projects].map((path) => [path, folderName(path) || 'No folder']));
  for (const longer of [withParent, (path: string) => path]) {
    const uses = new Map<string, number>();
    for (const name of names.values()) uses.set(name, (uses.get(name) ?? 0) + 1);
    for (const [path, name] of names) if (uses.get(name) !== 1) names.set(path, longer(path));
  }
  return names;
}
