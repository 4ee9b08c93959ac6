// What a guest exports for an import. It is a JSON blob in the pack, as a call's result is too small.
import * as z from 'zod';
import { LIMITS } from '../../../contract/limits.ts';

export const ObjectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

const WorkSource = z.object({
  kind: z.enum(['branch', 'tag', 'detached', 'worktree', 'stash']),
  /** Unique for its `kind`, and the same in each export. */
  name: z.string().max(1000),
  /** Null on an unborn branch. */
  head: ObjectId.nullable(),
  /** A temporary child of `head` with the uncommitted changes; `head` itself if there are none. */
  snapshot: ObjectId,
});
/** A place in the sandbox's repository that holds work. Each one becomes a branch. */
export type WorkSource = z.infer<typeof WorkSource>;

export const Manifest = z.object({
  /** What the sandbox has checked out. */
  current: WorkSource,
  others: z.array(WorkSource).max(LIMITS.importedBranches - 1),
  /** The id of each new Git LFS pointer blob, with the id of a blob of its content. */
  lfsContents: z.record(ObjectId, ObjectId),
  leftOut: z.array(z.string().max(1000)).max(100),
});
export type Manifest = z.infer<typeof Manifest>;

export function describeSource({ kind, name }: Pick<WorkSource, 'kind' | 'name'>): string {
  return `${kind === 'detached' ? 'detached HEAD' : kind} ${name}`.trim();
}
