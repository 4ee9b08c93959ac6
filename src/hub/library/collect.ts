import { rm } from 'node:fs/promises';
import { ORPCError } from '@orpc/server';
import type { MadeFile } from '../../contract/handover.ts';
import type { HostClient } from '../../contract/index.ts';
import type { Session } from '../../contract/sessions.ts';
import { messageOf } from '../../core/format.ts';
import { leftOutNote } from '../../core/library/choose.ts';
import { COPIES_FOLDER, fileProblem } from '../../core/library/names.ts';
import { badRequest, isUnavailable } from '../../node/errors.ts';
import { hashOf, putPart } from '../../node/file-parts.ts';
import type { Call } from '../agents/agent-calls.ts';
import type { Hub } from '../hub.ts';
import { authorOf } from '../memory/caller.ts';
import type { Library } from './library.ts';

interface Collection {
  library: Library;
  client: HostClient;
  caller: Session;
  batch: string;
}

async function fetchTo(target: string, { client, batch }: Collection, { hash, bytes }: MadeFile) {
  for (let from = 0, isWhole = false; !isWhole;) {
    const part = Buffer.from((await client.handover.read({ batch, hash, from })).base64, 'base64');
    isWhole = await putPart(target, part, from, bytes);
    from += part.length;
  }
  if ((await hashOf(target)) !== hash) throw badRequest('The copy is damaged.');
}

async function take(collection: Collection, file: MadeFile): Promise<void> {
  const { library, caller } = collection;
  const { source, path, hash, bytes, isNamed } = file;
  const problem = fileProblem(path, bytes);
  if (problem) throw badRequest(problem);
  // Threads that share a folder see each other's files, which are still one file each.
  const origin = `${caller.sandbox ? caller.id : caller.host} ${source}`;
  const old = library.from(origin);
  if (old?.hash === hash && (!isNamed || old.author?.sessionId === caller.id)) return;
  const isHeld = library.holds(hash);
  if (isHeld && path.startsWith(`${COPIES_FOLDER}/`)) return;

  library.assertRoom(bytes, old);
  const entry = { path, hash, bytes, author: authorOf(caller) };
  if (isHeld) return void library.put(origin, entry);
  const partial = library.partial(crypto.randomUUID());
  try {
    await fetchTo(partial, collection, file);
    library.put(origin, entry, partial);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Fetches what a host has put aside. The call comes again until all of it is here. */
export async function collect(hub: Hub, { caller, input }: Call<'collect'>): Promise<string> {
  const { batch, files, leftOut } = input;
  const { client } = await hub.route({ host: caller.host });
  const project = hub.projects.get(caller.projectId);
  const library = project && hub.libraries.of(project.id);
  if (library && !library.hasTaken(batch)) {
    const refused = new Map<string, string[]>();
    for (const file of files) {
      await take({ library, client, caller, batch }, file).catch((error: unknown) => {
        if (!(error instanceof ORPCError) || isUnavailable(error)) throw error;
        const reason = `not taken (${messageOf(error)})`;
        refused.set(reason, [...(refused.get(reason) ?? []), file.path]);
      });
    }
    const notes = [...refused].slice(0, 5).map(([reason, paths]) => leftOutNote(reason, paths));
    library.noteTaken(batch, authorOf(caller), [...leftOut, ...notes]);
  }
  await client.handover.release({ batch });
  return '';
}
