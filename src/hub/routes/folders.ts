import { relocatePath } from '../../core/relocate-path.ts';
import type { Hub } from '../hub.ts';
import { trustedFolder } from '../sessions/trusted-folder.ts';
import { forwarded, os } from './implementer.ts';

/** Points the hub's projects and scheduled tasks on `host` at a renamed directory. */
function relocateHubState(hub: Hub, host: string, from: string, to: string): void {
  const relocate = <Each extends { host: string; cwd: string }>(each: Each): Each =>
    each.host === host ? { ...each, cwd: relocatePath(each.cwd, from, to) } : each;
  const { db } = hub.store;
  db.transaction(() => {
    for (const project of hub.projects.all()) {
      hub.projects.put({ ...relocate(project), folders: project.folders.map(relocate) });
    }
    for (const task of hub.scheduler.tasks.all()) hub.scheduler.tasks.put(relocate(task));
    const sql = 'SELECT DISTINCT cwd FROM local_messages WHERE host = ?';
    for (const { cwd } of db.all<{ cwd: string }>(sql, host)) {
      const update = 'UPDATE local_messages SET cwd = ? WHERE host = ? AND cwd = ?';
      db.run(update, relocatePath(cwd, from, to), host, cwd);
    }
  });
}

export function folderRoutes(hub: Hub) {
  return {
    folders: {
      ...forwarded(hub, 'folders'),
      relocate: os.folders.relocate.handler(async ({ input }) => {
        const { link, client } = await hub.route({ host: input.host });
        link.assertCurrent();
        // Trust is stored by path, and nobody is there to ask when a scheduled task runs.
        await trustedFolder(hub, { host: input.host, cwd: input.to }, input.trust);
        const relocation = await client.folders.relocate({ from: input.from, to: input.to });
        relocateHubState(hub, link.name, relocation.from, relocation.to);
        return relocation;
      }),
    },
  };
}
