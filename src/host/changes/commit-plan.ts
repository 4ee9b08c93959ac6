// What the commit dialog shows, and which files it selects at first.
import type { CommitPlan, FileChange, Scope } from '../../contract/changes.ts';
import { joinPaths, splitPaths } from '../git/run.ts';
import type { Host } from '../host.ts';
import type { SessionRecord } from '../sessions/record.ts';
import { type FileVersion, formatIndexInfo, isLeftOut } from '../snapshots/file-versions.ts';
import type { SnapshotStore } from '../snapshots/store.ts';
import { checkedOut } from './branch.ts';
import { compareInRepository } from './comparison.ts';
import { diffRevisions } from './history.ts';
import { listChanges } from './list.ts';
import { type Repository, requireRepository } from './repository.ts';
import { listScope } from './scopes.ts';
import { withIndexCopy, withScratchObjects } from './scratch.ts';
import { UPDATE_INDEX } from './working-tree.ts';

type Entry = [path: string, version: FileVersion | null];

/** The earlier side of a change, under both paths of a rename. */
function listOldVersions({ path, oldPath, before }: FileChange): Entry[] {
  return oldPath
    ? [
        [oldPath, before],
        [path, null],
      ]
    : [[path, before]];
}

/**
 * The paths of those snapshot files that git would store as HEAD has them. Snapshots hold the bytes
 * on disk, which `eol=crlf`, LFS and git-crypt make differ from the repository's.
 */
async function findEqualToHead(repository: Repository, store: SnapshotStore, entries: Entry[]) {
  if (entries.length === 0) return [];
  const { gitDir, prefix } = repository;
  await using scratch = await store.createScratch();
  const workTree = { GIT_WORK_TREE: scratch.directory };
  const storeEnv = { ...scratch.env, ...workTree };
  const input = formatIndexInfo(entries.map(([path, version]) => [prefix + path, version]));
  await store.git(['update-index', '--replace', '-z', '--index-info'], { env: storeEnv, input });
  await store.git(['checkout-index', '--all'], { env: storeEnv });

  const run = await withScratchObjects(repository);
  const paths = entries.map(([path]) => path);
  return await withIndexCopy(repository, async (indexEnv) => {
    const env = { ...indexEnv, ...workTree, GIT_DIR: gitDir };
    await run(UPDATE_INDEX, { env, input: joinPaths(paths.map((path) => prefix + path)) });
    const diff = await run(['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--'], { env });
    const differing = new Set(splitPaths(diff.toString()));
    return paths.filter((path) => !differing.has(prefix + path));
  });
}

/** The paths whose uncommitted changes all lie within `scope`, and so were there to be reviewed. */
async function findReviewedPaths(
  host: Host,
  record: SessionRecord,
  repository: Repository,
  { scope, files, head }: { scope: Scope; files: FileChange[]; head: string | null },
): Promise<Set<string>> {
  const shown = scope === 'uncommitted' ? { scope, files } : await listScope(host, record, scope);
  const baseline = new Map(shown.files.flatMap(listOldVersions));
  if (shown.scope === 'branch' || shown.scope === 'uncommitted' || baseline.size === 0) {
    return new Set(baseline.keys());
  }
  const { store } = host.snapshots.of(record.cwd);
  using _lease = await store.acquire();
  const checkpoint = await host.snapshots.getBaseline(record, shown.scope);
  // A commit since then took along any earlier edit. A rebase can have pruned the old commit.
  const committed = await diffRevisions(repository, checkpoint.head, head).catch(() => []);
  const committedPaths = new Set(committed.map(({ path }) => path));
  const reviewed = new Set<string>();
  const undecided: Entry[] = [];
  for (const [path, inHead] of files.flatMap(listOldVersions)) {
    const version = baseline.get(path);
    if (version === undefined) continue;
    if (version?.blob === inHead?.blob || committedPaths.has(repository.prefix + path))
      reviewed.add(path);
    else if (version && inHead && !isLeftOut(version)) undecided.push([path, version]);
  }
  return reviewed.union(new Set(await findEqualToHead(repository, store, undecided)));
}

export async function planCommit(
  host: Host,
  record: SessionRecord,
  scope: Scope,
): Promise<CommitPlan> {
  const repository = await requireRepository(record.cwd);
  // Before the files, so that a switch in between makes the commit fail its check of HEAD.
  const head = await checkedOut(repository);
  const changes = await compareInRepository(repository, 'uncommitted', listChanges);
  const { files } = changes;
  const reviewed = await findReviewedPaths(host, record, repository, {
    scope,
    files,
    head: head.commit,
  });
  const suggestedPaths = files
    .filter((file) => listOldVersions(file).every(([path]) => reviewed.has(path)))
    .map(({ path }) => path);
  return { head, changes, suggestedPaths };
}
