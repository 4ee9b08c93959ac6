import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { QueryNumber, SessionRef } from './fields.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

const Path = z
  .string()
  .min(1)
  .max(4096)
  .refine((path) => !path.includes('\0'), 'A path cannot hold a null character')
  .describe("Absolute, or relative to the session's folder");

const FileRef = SessionRef.extend({ path: Path });

const Known = z
  .string()
  .max(200)
  .optional()
  .describe('The version that the caller has. If it still holds, the content is left out');

const Entries = z.object({
  /** Names, in no order. */
  folders: z.array(z.string()),
  files: z.array(z.string()),
  /** How many are left out, past the limit. */
  more: z.number(),
});
export type Entries = z.infer<typeof Entries>;

const OpenedFile = z.object({
  bytes: z.number(),
  /** Differs whenever the content does. */
  version: z.string(),
  /** Why it cannot be saved, as a sentence. */
  readOnly: z.string().nullable(),
  /** All of it, unless it is too large to edit. */
  base64: z.string().optional(),
});
export type OpenedFile = z.infer<typeof OpenedFile>;

const Output = z.object({
  /** Absolute. */
  path: z.string(),
  /** `made` is also a file that was changed. */
  role: z.enum(['made', 'attached', 'read']),
  /** Null if it is gone. */
  bytes: z.number().nullable(),
  changedAt: z.number().optional(),
  /** A tool call of the session wrote it. Otherwise only the folder shows that it changed. */
  isNamed: z.boolean().optional(),
});
export type Output = z.infer<typeof Output>;

const Outputs = z.object({
  /** By role, and then the most recently used first. */
  files: z.array(Output),
  /** How many are left out, past the limit. */
  more: z.number(),
  /** Why the files that commands made are missing from the list. */
  gap: z.string().nullable(),
});
export type Outputs = z.infer<typeof Outputs>;

export const files = {
  list: route('GET', '/sessions/{id}/folder', 'What a folder holds')
    .input(FileRef.extend({ known: Known }))
    .output(z.object({ version: z.string(), entries: Entries.optional() })),

  open: route('GET', '/sessions/{id}/file', 'A file, to show or edit')
    .input(FileRef.extend({ known: Known }))
    .output(OpenedFile),

  read: route('GET', '/sessions/{id}/file/part', 'A file of any size, part by part')
    .input(FileRef.extend({ from: QueryNumber.int().optional() }))
    .output(
      z.object({
        base64: z.string(),
        next: z.number().nullable(),
        /** Of the whole file. */
        bytes: z.number(),
        /** Differs between two parts if the file changed between them. */
        stamp: z.string(),
      }),
    ),

  save: route(
    'PUT',
    '/sessions/{id}/file',
    'Replace a file at once; a conflict if it is not the version given',
  )
    .input(
      FileRef.extend({
        base64: z.base64(),
        replaces: z.string().nullable().describe('From `files.open`; null if there is no file'),
      }),
    )
    .output(z.object({ version: z.string() })),

  watch: route(
    'POST',
    '/sessions/{id}/file/events',
    'A count that rises when one of these files, or the names in a folder, change',
  )
    .input(SessionRef.extend({ paths: z.array(Path).max(LIMITS.watchedPaths) }))
    .output(asyncIteratorObject(z.number())),

  outputs: route('GET', '/sessions/{id}/outputs', 'The files that the session made or used')
    .input(SessionRef)
    .output(Outputs),
};
