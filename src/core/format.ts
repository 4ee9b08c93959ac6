// Figures as people read them, the same in the page, the CLI and the turn summaries.
import { describeSystemError, getSystemErrorReason, isSystemError } from './system-errors.ts';
import { describeDataIssues, type ValidationIssue } from './validation-errors.ts';

export const DAY_MS = 24 * 3600_000;

export function formatDuration(ms: number): string {
  if (ms < 9950) return `${(Math.max(ms, 0) / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}m ${seconds % 60}s`;
  return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function formatCost(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function formatTokens(count: number): string {
  if (count < 1000) return String(count);
  if (count < 999_950) return `${(count / 1000).toFixed(1)}k`;
  return count < 999_950_000 ? `${(count / 1e6).toFixed(1)}M` : `${(count / 1e9).toFixed(2)}B`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 999_500) return `${Math.ceil(bytes / 1000)} kB`;
  return bytes < 999_950_000 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}

export function formatAge(at: number, now: number): string {
  const minutes = Math.floor((now - at) / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes}m`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h`;
  return `${Math.floor(minutes / (24 * 60))}d`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export const orNone = (names: string[]): string => names.join(', ') || 'none';

/** The start of `text`, never cut inside a surrogate pair. */
export function cut(text: string, characters: number): string {
  if (text.length <= characters) return text;
  // A copy, since a slice keeps the whole of its text in memory.
  return structuredClone(text.slice(0, characters).replace(/[\uD800-\uDBFF]$/, ''));
}

export function oneLine(text: string, characters: number): string {
  const line = cut(text.trimStart(), characters * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > characters ? `${cut(line, characters - 1)}…` : line;
}

/** Equal for names that people take for the same. SQLite's own NOCASE knows no accented letters. */
export const nameKey = (name: string): string => name.normalize().trim().toLowerCase();

const sortKey = (name: string) =>
  name
    .normalize('NFD')
    .toLowerCase()
    .replace(/\d+/g, (digits) => digits.padStart(12, '0'));

/** Names and versions in the order that people expect: 9 before 10, whatever the case. */
export function byName(a: string, b: string): number {
  const [first, second] = [sortKey(a), sortKey(b)];
  return first < second ? -1 : Number(first > second);
}

/** The same order, at a cost that suits a long list. */
export function inNameOrder(names: string[]): string[] {
  return names
    .map((name) => ({ name, key: sortKey(name) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ name }) => name);
}

/** A field of another program's file, if it is text and not empty. */
export const textOr = (value: unknown) => (typeof value === 'string' && value ? value : undefined);

/** The text that a user sees for `error`. The log has the original. */
export function messageOf(error: unknown): string {
  if (isSystemError(error)) return describeSystemError(error);
  if (!(error instanceof Error)) return String(error);
  // Its own message is the issues as JSON.
  if (error.name === 'ZodError' && 'issues' in error) {
    return describeDataIssues(error.issues as ValidationIssue[]);
  }
  return error.message;
}

/** Without the path or a final period, for a sentence that has its own. */
export const getErrorReason = (error: unknown): string =>
  isSystemError(error) ? getSystemErrorReason(error) : messageOf(error).replace(/\.$/, '');
