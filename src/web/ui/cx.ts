/** Joins class names and skips the falsy ones. A later class does not override an earlier one. */
export function cx(...classes: (string | false | null | undefined)[]): string {
  return classes.filter(Boolean).join(' ');
}
