// What a project remembers: entries of Markdown, each with its author.
import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { CommandId, MessageText, QueryNumber } from './fields.ts';
import { ProjectRef } from './projects.ts';
import { routesUnder } from './route.ts';

/** The session that wrote or made something. Null is the user. */
export const Author = z.object({ sessionId: z.string(), title: z.string() }).nullable();
export type Author = z.infer<typeof Author>;

const Entry = z.object({
  /** That of the version which brought it. An entry that is edited gets a new one. */
  number: z.number(),
  text: z.string(),
  author: Author,
  at: z.number(),
});
export type Entry = z.infer<typeof Entry>;

const Memory = z.object({
  /** 0 until something is written. */
  version: z.number(),
  entries: z.array(Entry),
});
export type Memory = z.infer<typeof Memory>;

const Revision = z.object({
  version: z.number(),
  summary: z.string(),
  author: Author,
  at: z.number(),
});
export type Revision = z.infer<typeof Revision>;

const Whole = QueryNumber.int();
const Change = ProjectRef.extend({ commandId: CommandId.optional() });

const at = routesUnder('/projects/{project}/memory');

export const memory = {
  get: at('GET', '', 'Its memory, now or as it was')
    .input(ProjectRef.extend({ version: Whole.optional() }))
    .output(Memory),

  watch: at('GET', '/events', 'Its memory, and again after each change')
    .input(ProjectRef)
    .output(asyncIteratorObject(Memory)),

  history: at('GET', '/history', 'The changes of its memory, newest first')
    .input(ProjectRef)
    .output(z.array(Revision)),

  write: at('POST', '', 'Add an entry, or replace one; a conflict if that has changed')
    .input(Change.extend({ text: MessageText, replaces: Whole.optional() }))
    .output(Memory),

  forget: at('DELETE', '/{entry}', 'Remove an entry')
    .input(Change.extend({ entry: Whole }))
    .output(Memory),

  rollBack: at('POST', '/roll-back', 'Bring back an earlier version, as a new one')
    .input(
      Change.extend({
        version: Whole,
        seen: Whole.optional().describe('Entries that were written after this version stay'),
      }),
    )
    .output(Memory),
};
