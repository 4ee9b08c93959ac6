import * as z from 'zod';
import { ChangedFile } from './changed-file.ts';
import { CommandId, Handle, SessionRef } from './fields.ts';
import { Attachment, Sender } from './items.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

/** One of the two. */
const Target = SessionRef.extend({
  to: Handle.optional().describe('Go back to just before this user message'),
  undo: Handle.optional().describe('Go back to just before this rewind'),
});

const RewindPreview = z.object({
  /** The user message at `to`, for the composer; null for an undo. */
  message: z
    .object({ text: z.string(), attachments: z.array(Attachment), from: Sender.optional() })
    .nullable(),
  /** Null where an undo leaves the conversation alone. */
  conversation: z.object({ promptsRemoved: z.number(), promptsRestored: z.number() }).nullable(),
  /** What taking back the session's own changes does to each file. Ignored files are not covered. */
  files: z.array(ChangedFile),
  /** Those of `files` in which others' edits stay. */
  mergedPaths: z.array(z.string()).default([]),
  /** Files in which the session's changes cannot be told from others'. `status` is what restoring one does. */
  overlaps: z
    .array(ChangedFile.pick({ path: true, status: true }).extend({ reason: z.string() }))
    .default([]),
  /** What the file lists cannot show, as sentences. */
  warnings: z.array(z.string()).default([]),
  /** Why files cannot be restored, as a sentence. */
  filesProblem: z.string().nullable(),
  /** Paths that stay as they are, and why. */
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
  /** Other sessions that have worked in this folder since then. Their edits stay. */
  others: z.array(z.object({ id: z.string(), title: z.string(), isWorking: z.boolean() })),
  /** The rewind will stop work that is running in this session. */
  stopsWork: z.boolean(),
  /** Pass it to `apply`, so that only the files that were shown change. */
  hash: z.string(),
});
export type RewindPreview = z.infer<typeof RewindPreview>;

export const Rewind = z.object({
  id: z.string(),
  at: z.number(),
  /** What it did, as a sentence. */
  summary: z.string(),
  /** It was itself the undoing of a rewind. */
  isUndo: z.boolean(),
  /** It is the revert of one file, or the undoing of one. */
  isRevert: z.boolean().optional(),
  conversation: z.boolean(),
  filesChanged: z.number(),
  /** Overlaps that were not restored. */
  filesKept: z.number().optional(),
});
export type Rewind = z.infer<typeof Rewind>;

const RewindPoint = z.object({
  itemId: z.string(),
  /** Its first 200 characters. */
  text: z.string(),
  at: z.number(),
  /** There is a snapshot of the folder from then. */
  hasFiles: z.boolean(),
});
export type RewindPoint = z.infer<typeof RewindPoint>;

export const rewinds = {
  points: route('GET', '/sessions/{id}/rewind-points', "The user's last 200 messages, newest first")
    .input(SessionRef)
    .output(z.array(RewindPoint)),

  preview: route(
    'GET',
    '/sessions/{id}/rewind-preview',
    'What a rewind, or undoing one, would change',
  )
    .input(Target)
    .output(RewindPreview),

  apply: route(
    'POST',
    '/sessions/{id}/rewinds',
    'Rewind, or undo a rewind. What it replaces is kept, so it can be undone in turn',
  )
    .input(
      Target.extend({
        rewindId: CommandId.optional(),
        what: z
          .enum(['both', 'conversation', 'files'])
          .optional()
          .describe('By default both; for an undo, what the rewind changed'),
        overlaps: z
          .enum(['keep', 'restore'])
          .optional()
          .describe("For the preview's `overlaps`. By default they are kept"),
        restorePaths: z
          .array(z.string().max(4096))
          .max(LIMITS.changedFiles)
          .optional()
          .describe('Restore only these overlaps'),
        hash: Handle.optional().describe('From the preview. A CONFLICT if the files differ'),
      }),
    )
    .output(Rewind),

  list: route('GET', '/sessions/{id}/rewinds', 'Rewinds, newest first')
    .input(SessionRef)
    .output(z.array(Rewind)),
};
