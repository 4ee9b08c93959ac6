import type { MadeFile } from '../../contract/handover.ts';
import { LIMITS } from '../../contract/limits.ts';
import { isCredentialPath } from '../credential-paths.ts';
import { cut, formatBytes, plural } from '../format.ts';
import { fileProblem } from './names.ts';

type Candidate = Pick<MadeFile, 'path' | 'bytes' | 'isNamed'>;

const DOCUMENT = /\.(md|txt|pdf|[ct]sv|docx?|xlsx?|pptx?|od[tsp]|rtf|eml|html|png|jpe?g|svg|zip)$/i;
const INSTALLED = /(^|\/)(\.git|node_modules|\.?venv|__pycache__)\//;

export const isDocument = (path: string) => DOCUMENT.test(path);

const rank = ({ path, isNamed }: Candidate) => (isDocument(path) ? 0 : 2) + (isNamed ? 0 : 1);

/** One sentence for the files that were left out for one reason. */
export function leftOutNote(reason: string, paths: string[]): string {
  const named = paths.slice(0, 3).map((path) => cut(path, 120));
  const more = paths.length > named.length ? ', …' : '';
  return `${plural(paths.length, 'file')} ${reason}: ${named.join(', ')}${more}`;
}

/** Which of a turn's files go to the Library. Documents come before code. */
export function chooseFiles<File extends Candidate>(files: File[]) {
  const chosen: File[] = [];
  let bytes = 0;

  function reasonAgainst(file: File): string | undefined {
    if (INSTALLED.test(file.path)) return 'of installed packages or of git';
    // Sandboxes and remote devices can read the Library.
    if (isCredentialPath(file.path)) return 'that may hold secrets';
    if (file.bytes > LIMITS.libraryFileBytes) return `over ${formatBytes(LIMITS.libraryFileBytes)}`;
    if (fileProblem(file.path, file.bytes)) return 'with an unusable name';
    if (chosen.length >= LIMITS.libraryFilesPerTurn) {
      return `past the limit of ${LIMITS.libraryFilesPerTurn} for a turn`;
    }
    if (bytes + file.bytes <= LIMITS.libraryBytesPerTurn) return undefined;
    return `past the limit of ${formatBytes(LIMITS.libraryBytesPerTurn)} for a turn`;
  }

  const refused = new Map<string, string[]>();
  for (const file of files.toSorted((a, b) => rank(a) - rank(b))) {
    const reason = reasonAgainst(file);
    if (reason) {
      const paths = refused.get(reason) ?? [];
      paths.push(file.path);
      refused.set(reason, paths);
    } else {
      chosen.push(file);
      bytes += file.bytes;
    }
  }
  return { chosen, leftOut: [...refused].map(([reason, paths]) => leftOutNote(reason, paths)) };
}
