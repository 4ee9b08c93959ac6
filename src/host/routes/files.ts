import { isInside } from '../../node/paths.ts';
import { inFolders } from '../files/access.ts';
import { explain } from '../files/failures.ts';
import { listFolder } from '../files/list.ts';
import { outputsOf } from '../files/outputs.ts';
import { openFile, readPart } from '../files/read.ts';
import { saveFile } from '../files/save.ts';
import { watchPaths } from '../files/watch.ts';
import { resolveFolder } from '../folders/resolve.ts';
import type { Host } from '../host.ts';
import { os } from './implementer.ts';

export function fileRoutes(host: Host) {
  const { sessions } = host;
  return {
    files: {
      list: os.files.list.handler(({ input: { id, path, known } }) =>
        inFolders(sessions.get(id), path)
          .then((real) => listFolder(real, known))
          .catch(explain('opened', path)),
      ),
      open: os.files.open.handler(({ input: { id, path, known } }) =>
        openFile(sessions.get(id), path, known).catch(explain('opened', path)),
      ),
      read: os.files.read.handler(({ input: { id, path, from = 0 } }) =>
        readPart(sessions.get(id), path, from).catch(explain('opened', path)),
      ),
      save: os.files.save.handler(({ input: { id, path, base64, replaces } }) =>
        inFolders(sessions.get(id), path)
          .then((real) => {
            const { cwd, extraDirs } = sessions.get(id).record;
            // Saving creates missing parents, but never a worktree or one of the session's directories.
            host.worktrees.assertPresent(real);
            for (const root of [cwd, ...extraDirs]) if (isInside(root, real)) resolveFolder(root);
            return saveFile(real, Buffer.from(base64, 'base64'), replaces);
          })
          .catch(explain('saved', path)),
      ),
      watch: os.files.watch.handler(({ input, signal }) =>
        watchPaths(sessions.get(input.id), input.paths, signal),
      ),
      outputs: os.files.outputs.handler(({ input }) => outputsOf(host, sessions.get(input.id))),
    },
  };
}
