// What a session's earlier imports left in each repository. It outlives the session's sandboxes.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, replaceFile } from '../../../node/files.ts';
import { paths } from '../../../node/paths.ts';

export interface ImportHistory {
  /** The source that the requested branch name follows, as `describeSource` gives it. */
  primarySource?: string;
  /** The last imported commit of each source. The next import of it descends from that commit. */
  commits: Record<string, string>;
}

/** By project root. */
const HISTORY_FILE = 'imports.json';
/** By project root and ref: the tips at which this session may move that ref. */
const TIPS_FILE = 'branches.json';

const readTable = <Value>(sessionId: string, file: string): Record<string, Value> =>
  readJson(join(paths.savedWork, sessionId, file)) ?? {};

function updateTable(sessionId: string, file: string, entries: Record<string, unknown>): void {
  const directory = join(paths.savedWork, sessionId);
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  replaceFile(join(directory, file), JSON.stringify({ ...readTable(sessionId, file), ...entries }));
}

export const readImportHistory = (sessionId: string, root: string): ImportHistory =>
  readTable<ImportHistory>(sessionId, HISTORY_FILE)[root] ?? { commits: {} };

export const writeImportHistory = (sessionId: string, root: string, history: ImportHistory) =>
  updateTable(sessionId, HISTORY_FILE, { [root]: history });

export const isImportedTip = (sessionId: string, root: string, ref: string, tip: string): boolean =>
  readTable<string[]>(sessionId, TIPS_FILE)[`${root} ${ref}`]?.includes(tip) ?? false;

export function writeImportedTips(sessionId: string, root: string, tips: [string, string[]][]) {
  const entries = tips.map(([ref, ids]) => [`${root} ${ref}`, ids]);
  updateTable(sessionId, TIPS_FILE, Object.fromEntries(entries));
}
