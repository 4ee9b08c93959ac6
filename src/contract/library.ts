// A project's files: those that the user added, and those that its threads made.
import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { CommandId, Done, Query, QueryNumber } from './fields.ts';
import { LIMITS } from './limits.ts';
import { Author } from './memory.ts';
import { ProjectRef } from './projects.ts';
import { routesUnder } from './route.ts';

const LibraryFile = z.object({
  /** With slashes. No two files of a project have the same. */
  path: z.string(),
  bytes: z.number(),
  /** The SHA-256 of its content. */
  hash: z.string(),
  author: Author,
  at: z.number(),
});
export type LibraryFile = z.infer<typeof LibraryFile>;

const LibraryPage = z.object({
  files: z.array(LibraryFile),
  /** How many match, on all pages. */
  matches: z.number(),
});
export type LibraryPage = z.infer<typeof LibraryPage>;

const LibraryStatus = z.object({
  count: z.number(),
  bytes: z.number(),
  /** What threads made that is not here, as sentences. The latest threads only. */
  leftOut: z.array(z.object({ author: Author, reasons: z.array(z.string()) })),
});
export type LibraryStatus = z.infer<typeof LibraryStatus>;

const Whole = QueryNumber.int();
const FileRef = ProjectRef.extend({ path: z.string().min(1).max(4096) });

const at = routesUnder('/projects/{project}/library');

export const library = {
  list: at('GET', '', 'The files in its Library, newest first')
    .input(
      ProjectRef.extend({
        query: Query.optional().describe("Part of a file's path, or of its thread's title"),
        offset: Whole.optional(),
        limit: Whole.min(1).max(LIMITS.libraryPage).optional(),
      }),
    )
    .output(LibraryPage),

  status: at('GET', '/status', 'Its size, and what was left out')
    .input(ProjectRef)
    .output(LibraryStatus),

  watch: at('GET', '/events', 'Its status, and again after each change')
    .input(ProjectRef)
    .output(asyncIteratorObject(LibraryStatus)),

  read: at('GET', '/file', 'A file, part by part')
    .input(FileRef.extend({ from: Whole.optional() }))
    .output(z.object({ file: LibraryFile, base64: z.string(), next: z.number().nullable() })),

  upload: at('POST', '/file', 'Add a file, whole or part by part. The last part gives the file')
    .input(
      FileRef.extend({
        base64: z.base64(),
        uploadId: CommandId.optional().describe('The same for all parts of a file'),
        from: Whole.optional(),
        bytes: Whole.optional().describe('Of the whole file'),
      }),
    )
    .output(z.object({ file: LibraryFile.nullable() })),

  remove: at('DELETE', '/file', 'Remove a file, or with a slash at the end a folder')
    .input(FileRef)
    .output(Done),
};
