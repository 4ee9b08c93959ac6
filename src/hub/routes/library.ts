import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { setImmediate as pause, setTimeout as sleep } from 'node:timers/promises';
import { DONE } from '../../contract/fields.ts';
import { fileProblem, tidyPath } from '../../core/library/names.ts';
import { badRequest } from '../../node/errors.ts';
import { hashOf, partOf, putPart } from '../../node/file-parts.ts';
import type { Hub } from '../hub.ts';
import { os } from './implementer.ts';

/** Thousands of files can arrive in a row, and each update has a page fetch its list. */
const UPDATE_MS = 200;

export function libraryRoutes(hub: Hub) {
  const { libraries } = hub;

  const upload = os.library.upload.handler(async ({ input }) => {
    const library = libraries.of(input.project);
    const part = Buffer.from(input.base64, 'base64');
    const { path, uploadId = randomUUID(), from = 0, bytes = part.length } = input;
    const problem = fileProblem(path, bytes);
    if (problem) throw badRequest(problem);
    const done = library.from(uploadId);
    if (done) return { file: done };
    if (from === 0) library.assertRoom(bytes);

    const partial = library.partial(uploadId);
    if (!(await putPart(partial, part, from, bytes))) return { file: null };
    const hash = await hashOf(partial);
    const same = library.uploadedAs(tidyPath(path), hash);
    const file = same ?? library.put(uploadId, { path, bytes, hash, author: null }, partial);
    await rm(partial, { force: true });
    return { file };
  });

  return {
    library: {
      upload,
      list: os.library.list.handler(({ input: { project, query, offset, limit } }) =>
        libraries.of(project).list(query, offset, limit),
      ),
      status: os.library.status.handler(({ input }) => libraries.of(input.project).status),
      watch: os.library.watch.handler(async function* ({ input, signal }) {
        const library = libraries.of(input.project);
        for await (const status of libraries.changed.follow(() => library.status, signal)) {
          yield status;
          await sleep(UPDATE_MS);
        }
      }),
      read: os.library.read.handler(async ({ input: { project, path, from = 0 } }) => {
        const library = libraries.of(project);
        const file = library.find(path);
        const part = await partOf(library.contentOf(file.hash), from);
        const end = from + part.length;
        const next = part.length > 0 && end < file.bytes ? end : null;
        return { file, base64: part.toString('base64'), next };
      }),
      remove: os.library.remove.handler(async ({ input }) => {
        const library = libraries.of(input.project);
        for (const hash of library.remove(input.path)) {
          library.free(hash);
          await pause();
        }
        return DONE;
      }),
    },
  };
}
