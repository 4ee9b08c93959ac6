import * as z from 'zod';
import { getIssueMessage } from './issue-messages.ts';
import { LIMITS } from './limits.ts';

// Global to the process. It is set here because every program with a schema imports this module.
z.config({ customError: getIssueMessage });

/** An id, a cursor or a name that refers to something. */
export const Handle = z.string().max(LIMITS.handleCharacters);

export const SessionRef = z.object({
  id: Handle.min(1).describe('A Ropewalk id, a Claude session id or a unique prefix'),
});

export const HostRef = z.object({
  host: Handle.optional().describe('The host to ask; by default the local one'),
});

export const FolderPath = Handle.min(1);

export const FolderRef = HostRef.extend({ cwd: FolderPath });

export const CommandId = z
  .uuid()
  .describe('Made by the client. Sending the same one again changes nothing');

export const MessageText = z.string().max(LIMITS.messageCharacters, {
  // Only when needed: formatting a number loads several megabytes of locale data.
  error: () =>
    `A message can have at most ${LIMITS.messageCharacters.toLocaleString('en')} characters`,
});

export const Query = z.string().max(LIMITS.queryCharacters, {
  error: `A search can have at most ${LIMITS.queryCharacters} characters`,
});

/** REST carries numbers and booleans in the query string as text. */
export const QueryNumber = z.coerce.number<number>().nonnegative();
export const QueryFlag = z.union([z.boolean(), z.stringbool()]);

export const Done = z.object({ ok: z.literal(true) });
export const DONE = { ok: true } as const;
