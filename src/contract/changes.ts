import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { ChangedFile } from './changed-file.ts';
import { CHANGE_SCOPES } from './choices.ts';
import { Handle, QueryFlag, QueryNumber, SessionRef } from './fields.ts';
import { LIMITS } from './limits.ts';
import { Rewind } from './rewinds.ts';
import { routesUnder } from './route.ts';

const Scope = z.enum(CHANGE_SCOPES);
export type Scope = z.infer<typeof Scope>;

const Blob = z.string().regex(/^[\da-f]{40}([\da-f]{24})?$/, 'must be a `blob` of the list');
const Path = z.string().min(1).max(4096);

const Side = z.object({
  blob: z.string(),
  /** As git has it: 100644, 100755 (executable), 120000 (a link) or 160000 (a submodule). */
  mode: z.string(),
  /** Only where the file has no line counts. */
  bytes: z.number().optional(),
});

const FileChange = ChangedFile.extend({
  before: Side.nullable(),
  after: Side.nullable(),
  /** Snapshots lack its content, as it is huge or unreadable. */
  isLeftOut: z.literal(true).optional(),
  /** It counts as deleted only because it is now ignored. */
  isIgnored: z.literal(true).optional(),
  /** Differs when either side does. Reverting and committing ask for it. */
  version: z.string(),
});
export type FileChange = z.infer<typeof FileChange>;

const NestedRepository = z.object({
  path: z.string(),
  /** A submodule with uncommitted files, or a repository that its parent does not track. */
  kind: z.enum(['submodule', 'untracked']),
  /** Only for a submodule. */
  uncommittedFiles: z.number().optional(),
});
export type NestedRepository = z.infer<typeof NestedRepository>;

const ChangeList = z.object({
  /** What was compared: the branch, where the scope asked for has no snapshot. */
  scope: Scope,
  /** Why the scope asked for cannot be shown, as a sentence. */
  problem: z.string().nullable(),
  /** What the files are compared with, as in "the start of the last turn". */
  since: z.string(),
  files: z.array(FileChange),
  /** Changed files past the limit of the list. */
  omitted: z.number(),
  /** Changed files of the repository that are not in the session's folder. */
  outside: z.number(),
  /** Repositories in the session's directory with files that `files` leaves out. */
  nestedRepositories: z.array(NestedRepository).optional(),
});
export type ChangeList = z.infer<typeof ChangeList>;

const BranchState = z.object({
  /** Null for a detached HEAD. */
  branch: z.string().nullable(),
  /** Null before the first commit. */
  commit: z.string().nullable(),
  subject: z.string(),
  /** It is the branch that others are merged into. */
  isDefault: z.boolean(),
  /** Where a push goes. */
  remote: z.string().nullable(),
  isPublished: z.boolean(),
  /** Commits, as of the last fetch or push. */
  ahead: z.number(),
  behind: z.number(),
});
export type BranchState = z.infer<typeof BranchState>;

const Check = z.object({
  name: z.string(),
  state: z.enum(['failed', 'running', 'passed', 'skipped']),
  url: z.url({ protocol: /^https?$/ }).nullable(),
});
export type Check = z.infer<typeof Check>;

const PullRequest = z.object({
  number: z.number(),
  title: z.string(),
  url: z.url({ protocol: /^https?$/ }),
  state: z.enum(['open', 'draft', 'merged', 'closed']),
  checks: z.array(Check),
});
export type PullRequest = z.infer<typeof PullRequest>;

const Scoped = SessionRef.extend({ scope: Scope });
const ShownFile = z.object({ path: Path, version: z.string().max(200) });
export type ShownFile = z.infer<typeof ShownFile>;

const Prose = z.string().trim().max(LIMITS.commitCharacters);

const Head = z.object({ branch: Handle.nullable(), commit: Handle.nullable() });

const CommitPlan = z.object({
  /** Where the commit would go. */
  head: Head,
  /** The `uncommitted` list. */
  changes: ChangeList,
  /** Files whose uncommitted changes all lie within the scope that was asked for. */
  suggestedPaths: z.array(z.string()),
});
export type CommitPlan = z.infer<typeof CommitPlan>;

const CommitRequest = z.object({
  message: Prose.min(1, 'A commit needs a message'),
  files: z.array(ShownFile).min(1, 'Choose a file to commit').max(LIMITS.changedFiles),
  newBranch: z.string().min(1).max(250).optional().describe('Start this branch first'),
  expectedHead: Head.optional().describe("The plan's `head`. A CONFLICT on any other"),
});
export type CommitRequest = z.infer<typeof CommitRequest>;

const at = routesUnder('/sessions/{id}/');

export const changes = {
  list: at('GET', 'changes', 'The changed files of the last turn, the session or the branch')
    .input(SessionRef.extend({ scope: Scope.default('session') }))
    .output(ChangeList),

  hunks: at('GET', 'changes/hunks', "A part of one file's unified diff, in whole lines")
    .input(
      Scoped.extend({
        before: Blob.optional(),
        after: Blob.optional(),
        offset: QueryNumber.int().default(0).describe('The `next` of the part before'),
      }),
    )
    .output(
      z.object({
        text: z.string(),
        next: z.number().nullable(),
        /** Of the file as it is after the change. */
        lineCount: z.number(),
      }),
    ),

  lines: at('GET', 'changes/lines', 'Lines of a file, for more context around its hunks')
    .input(
      Scoped.extend({
        blob: Blob,
        from: QueryNumber.int().min(1),
        count: QueryNumber.int().max(LIMITS.contextLines),
      }),
    )
    .output(z.array(z.string())),

  patch: at('GET', 'changes/patch', 'The changes as one patch for `git apply`')
    .input(Scoped.extend({ paths: z.array(Path).max(1000).optional() }))
    .output(z.object({ base64: z.string() })),

  revert: at('POST', 'changes/revert', 'Put a file back; `rewinds.apply` undoes that')
    .input(Scoped.extend(ShownFile.shape))
    .output(Rewind),

  branch: at('GET', 'branch', 'The branch and what it has to push; null in a plain folder')
    .input(SessionRef)
    .output(BranchState.nullable()),

  watch: at(
    'GET',
    'changes/events',
    "A count that rises when the session's files, HEAD or index change",
  )
    .input(SessionRef.extend({ headOnly: QueryFlag.optional().describe('Watch only HEAD') }))
    .output(asyncIteratorObject(z.number())),

  planCommit: at('GET', 'commits/plan', 'What can be committed, and to which branch')
    .input(SessionRef.extend({ scope: Scope.default('uncommitted') }))
    .output(CommitPlan),

  commit: at('POST', 'commits', 'Commit these files of the `uncommitted` list, and no others')
    .input(SessionRef.extend(CommitRequest.shape))
    .output(BranchState),

  push: at('POST', 'push', 'Push the branch and set its upstream. It never forces')
    .input(SessionRef.extend({ branch: Handle.optional().describe('A CONFLICT on any other') }))
    .output(BranchState),

  pullRequest: at('GET', 'pull-request', "The branch's pull request and its checks, from `gh`")
    .input(SessionRef)
    .output(PullRequest.nullable()),

  openPullRequest: at('POST', 'pull-request', 'Push the branch and open a pull request')
    .input(
      SessionRef.extend({
        branch: Handle.optional().describe('A CONFLICT on any other'),
        title: z.string().trim().min(1, 'A pull request needs a title').max(256),
        body: Prose.default(''),
        draft: z.boolean().default(false),
      }),
    )
    .output(PullRequest),
};
