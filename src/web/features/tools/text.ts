import { cut } from '../../../core/format.ts';

// Control sequences, operating system commands, and the short escapes.
// oxlint-disable-next-line no-control-regex
const ANSI = /\x1b(?:\[[0-?]*[ -/]*[@-~]?|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)/g;

export const stripAnsi = (text: string) => text.replace(ANSI, '');

/** Pieces of at most `size` characters that end with a line where they can. */
export function inPieces(text: string, size: number): string[] {
  const pieces: string[] = [];
  for (let start = 0; start < text.length;) {
    const most = cut(text.slice(start), size);
    const isLast = start + most.length === text.length;
    const piece = isLast ? most : most.slice(0, most.lastIndexOf('\n') + 1) || most;
    pieces.push(piece);
    start += piece.length;
  }
  return pieces;
}

/** A path inside `folder` loses that prefix. */
export function relativePath(path: string, folder: string): string {
  const base = folder.replace(/[/\\]$/, '');
  const isInside = path.startsWith(base) && /[/\\]/.test(path.charAt(base.length));
  const isPlain = !path.split(/[/\\]/).includes('..');
  return (isInside && isPlain && path.slice(base.length + 1)) || path;
}

/** As in 12,345. Not through Intl, whose first use holds the page up for 20 ms. */
export const countOf = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ',');
