/** `path` after the directory `from` was renamed to `to`; unchanged if it lies outside `from`. */
export function relocatePath(path: string, from: string, to: string): string {
  const isInside = path.startsWith(from) && /^($|[\\/])/.test(path.slice(from.length));
  return isInside ? to + path.slice(from.length) : path;
}
