// The host may run Windows, so either slash separates.

/** A path as its parent, with the closing slash, and what follows that. */
export function splitPath(path: string): { parent: string; name: string } {
  const end = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
  return { parent: path.slice(0, end), name: path.slice(end) };
}

export const folderName = (path: string) => splitPath(path).name || path;

export function withClosingSlash(path: string): string {
  if (splitPath(path).name === '') return path;
  return path + (path.startsWith('/') ? '/' : '\\');
}
