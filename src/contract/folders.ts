import * as z from 'zod';
import { Done, FolderPath, FolderRef, Handle, HostRef, MessageText } from './fields.ts';
import { route } from './route.ts';

/** Also the `data` of an UNTRUSTED_FOLDER error. */
const FolderTrust = z.object({
  cwd: z.string(),
  trusted: z.boolean(),
  /** Pass it to `folders.trust`, so that only what was shown is trusted. */
  hash: z.string(),
  /** What the folder brings that can run code or widen permissions. */
  findings: z.array(
    z.object({ file: z.string(), kind: z.string(), detail: z.string(), isNew: z.boolean() }),
  ),
});
export type FolderTrust = z.infer<typeof FolderTrust>;

const RuleKey = z.object({
  rule: MessageText,
  behavior: z.enum(['allow', 'ask', 'deny']),
  source: z.enum(['user', 'project', 'local', 'managed']),
});

const Rule = RuleKey.extend({ file: z.string().nullable() });
export type Rule = z.infer<typeof Rule>;

const FolderListing = z.object({
  path: z.string(),
  parent: z.string().nullable(),
  folders: z.array(z.object({ name: z.string(), path: z.string() })),
});
export type FolderListing = z.infer<typeof FolderListing>;

const Relocation = z.object({
  /** Both as the host stores them: absolute, and through no symlink. */
  from: z.string(),
  to: z.string(),
  sessionIds: z.array(z.string()),
});
export type Relocation = z.infer<typeof Relocation>;

export const folders = {
  recent: route('GET', '/folders/recent', 'Folders worked in, newest first; never empty')
    .input(HostRef)
    .output(z.array(z.object({ path: z.string(), label: z.string() }))),

  browse: route('GET', '/folders', 'The folders in a folder; by default home')
    .input(HostRef.extend({ path: FolderPath.optional() }))
    .output(FolderListing),

  findFiles: route(
    'GET',
    '/folders/files',
    'Relative paths that match, best first; folders end in a slash',
  )
    .input(
      FolderRef.extend({
        query: z.string().max(500),
        id: Handle.min(1).optional().describe('A cloud session, to search inside its sandbox'),
      }),
    )
    .output(z.array(z.string())),

  inspect: route('GET', '/folders/trust', 'Whether a folder needs trust')
    .input(FolderRef)
    .output(FolderTrust),

  trust: route('POST', '/folders/trust', 'Trust what a folder brings')
    .input(FolderRef.extend({ hash: Handle }))
    .output(Done),

  relocate: route(
    'POST',
    '/folders/relocate',
    'Point sessions, projects and scheduled tasks at a folder that was renamed',
  )
    .input(
      HostRef.extend({
        from: FolderPath.describe('The path that no longer exists'),
        to: FolderPath,
        trust: z.boolean().optional().describe('Trust what `to` brings'),
      }),
    )
    .output(Relocation),

  rules: route('GET', '/rules', 'The permission rules that hold in a folder')
    .input(FolderRef)
    .output(z.array(Rule)),

  revokeRule: route('POST', '/rules/revoke', 'Remove a saved permission rule')
    .input(FolderRef.extend(RuleKey.shape))
    .output(Done),
};
