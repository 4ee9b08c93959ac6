import { join } from 'node:path';
import type { NestedRepository } from '../../contract/changes.ts';
import { splitPaths } from '../git/run.ts';
import { submodulePaths } from '../git/submodules.ts';
import { findRepositoryAt, type Repository } from './repository.ts';
import { readStatus } from './working-tree.ts';

/** Checked-out submodules with uncommitted files, at any depth. Paths are relative to the top. */
export async function listDirtySubmodules(repository: Repository): Promise<NestedRepository[]> {
  const dirty: NestedRepository[] = [];
  for (const path of new Set(await submodulePaths(repository.top))) {
    // With its own configuration overridden, which `git status` in the parent would not do.
    const submodule = await findRepositoryAt(join(repository.top, path));
    if (!submodule) continue;
    const uncommittedFiles = (await readStatus(submodule)).length;
    if (uncommittedFiles > 0) dirty.push({ path, kind: 'submodule', uncommittedFiles });
    for (const inner of await listDirtySubmodules(submodule)) {
      dirty.push({ ...inner, path: `${path}/${inner.path}` });
    }
  }
  return dirty;
}

/** The repositories below the session's directory with files that a comparison leaves out. */
export async function listNestedRepositories(repository: Repository): Promise<NestedRepository[]> {
  const { look, prefix } = repository;
  const [untracked, submodules] = await Promise.all([
    look(['ls-files', '-z', '--others', '--exclude-standard']),
    listDirtySubmodules(repository),
  ]);
  const repositories = splitPaths(untracked.toString())
    .filter((path) => path.endsWith('/'))
    .map((path): NestedRepository => ({ path: path.slice(0, -1), kind: 'untracked' }));
  return [...submodules, ...repositories]
    .filter(({ path }) => path.startsWith(prefix))
    .map((nested) => ({ ...nested, path: nested.path.slice(prefix.length) }));
}
