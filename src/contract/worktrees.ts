import * as z from 'zod';
import { ChangedFile } from './changed-file.ts';
import { Done, FolderRef, Handle, MessageText, QueryFlag, SessionRef } from './fields.ts';
import { route } from './route.ts';

const Worktree = z.object({
  path: z.string(),
  /** Null on a detached head. */
  branch: z.string().nullable(),
  /** The branch that "merge back" merges into; null if there is none. */
  base: z.string().nullable(),
  /** It was cleaned up. The session's next message brings it back. */
  removed: z.boolean(),
  uncommittedFiles: z.number(),
  /** Commits that `base` lacks. */
  commitsToMerge: z.number(),
  /** Why it cannot be removed, as sentences; empty if it can. */
  keptBecause: z.array(z.string()),
  /** Ignored files that no tool regenerates. A removal retains them, unless the user discards them. */
  ignoredFiles: z.array(z.string()),
  /** Pass it to `worktrees.remove`, so that only the listed `ignoredFiles` are discarded. */
  ignoredHash: z.string().optional(),
  /** While it is removed: where its ignored files are. */
  retainedDirectory: z.string().optional(),
});
export type Worktree = z.infer<typeof Worktree>;

const MergePlan = z.object({
  /** Differs when either branch or an uncommitted file does. */
  version: z.string(),
  /** The worktree's; null on a detached head. */
  branch: z.string().nullable(),
  commit: z.string(),
  base: z.string(),
  baseCommit: z.string(),
  /** The newest of the `commitCount` commits that `base` lacks. */
  commits: z.array(z.object({ id: z.string(), author: z.string(), subject: z.string() })),
  commitCount: z.number(),
  /** What the worktree has changed since it left `base`, committed or not. */
  files: z.array(ChangedFile),
  omittedFiles: z.number(),
  uncommittedFiles: z.number(),
  /** Why it cannot be merged, as sentences. Conflicts are found only by the merge itself. */
  errors: z.array(z.string()),
});
export type MergePlan = z.infer<typeof MergePlan>;

export const worktrees = {
  offer: route('GET', '/folders/worktree', 'Whether a session in a folder can have a worktree')
    .input(FolderRef)
    .output(z.object({ problem: z.string().nullable(), base: z.string().nullable() })),

  get: route('GET', '/sessions/{id}/worktree', "The session's worktree; null if it works in none")
    .input(SessionRef)
    .output(Worktree.nullable()),

  planMerge: route(
    'GET',
    '/sessions/{id}/worktree/merge',
    'The commits and files that a merge would bring into the base',
  )
    .input(SessionRef)
    .output(MergePlan),

  merge: route(
    'POST',
    '/sessions/{id}/worktree/merge',
    'Merge its branch into the base. On a conflict nothing is merged',
  )
    .input(
      SessionRef.extend({
        commitMessage: MessageText.optional().describe('First commit all changes with this'),
        planVersion: Handle.optional().describe("The plan's `version`. A CONFLICT on any other"),
      }),
    )
    .output(z.object({ base: z.string(), commits: z.number() })),

  remove: route(
    'DELETE',
    '/sessions/{id}/worktree',
    'End the session and remove its worktree, unless that would lose work',
  )
    .input(
      SessionRef.extend({
        discardIgnored: QueryFlag.optional().describe(
          'Delete its ignored files, also if it is removed already',
        ),
        ignoredHash: Handle.optional(),
      }),
    )
    .output(Done),
};
