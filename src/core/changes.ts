import type { ChangedFile } from '../contract/changed-file.ts';
import type { ChangeList, NestedRepository } from '../contract/changes.ts';
import { plural } from './format.ts';

export const STATUS_LETTERS = { added: 'A', modified: 'M', deleted: 'D', renamed: 'R' } as const;

/** Whether a path is one of these files or in one of these folders. No names stand for all. */
export function isAmong(path: string, names: string[]): boolean {
  const asFolder = (name: string) => `${name}/`.replace(/^(\.\/)+/, '').replace(/\/+$/, '/');
  return names.length === 0 || names.some((name) => `${path}/`.startsWith(asFolder(name)));
}

export function totalLines(files: ChangedFile[]) {
  const sum = (kind: 'added' | 'removed') =>
    files.reduce((total, file) => total + (file[kind] ?? 0), 0);
  return { added: sum('added'), removed: sum('removed') };
}

const MAX_NAMED_REPOSITORIES = 5;

export function describeNestedRepository({ path, kind, uncommittedFiles = 0 }: NestedRepository) {
  return kind === 'submodule'
    ? `The submodule ${path} has ${plural(uncommittedFiles, 'uncommitted file')}.`
    : `${path} is a separate git repository, so its files are left out.`;
}

/** Whether there are changes that `files` does not list. */
export const isPartialList = ({ omitted, outside, nestedRepositories = [] }: ChangeList) =>
  omitted + outside + nestedRepositories.length > 0;

/** What a list holds and what it leaves out, in sentences. */
export function describeList(list: ChangeList): string {
  const { files, since, omitted, outside, nestedRepositories = [] } = list;
  const count = files.length + omitted;
  const unnamedCount = nestedRepositories.length - MAX_NAMED_REPOSITORIES;
  const none = nestedRepositories.length > 0 ? 'No other changes' : 'No changes';
  return [
    count > 0 && `${plural(count, 'file')} changed since ${since}.`,
    omitted > 0 && `The first ${files.length} are shown.`,
    ...nestedRepositories.slice(0, MAX_NAMED_REPOSITORIES).map(describeNestedRepository),
    unnamedCount > 0 && `Nested repositories not named here: ${unnamedCount}.`,
    count === 0 && `${none} since ${since}.`,
    outside > 0 && `${plural(outside, 'more file')} changed outside this folder.`,
  ]
    .filter(Boolean)
    .join(' ');
}
