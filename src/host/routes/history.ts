import { DONE } from '../../contract/fields.ts';
import type { Host } from '../host.ts';
import { maskOf } from '../mod-safety/hidden-text.ts';
import { search } from '../search/search.ts';
import { BeingRebuilt } from '../search/search-index.ts';
import { planLimits, usageRows } from '../search/usage.ts';
import { os } from './implementer.ts';

export function historyRoutes(host: Host) {
  const { sessions } = host;
  const searchScope = {
    db: host.db,
    index: host.index,
    transcripts: host.surroundings.transcripts,
    sessionOf: (claudeId: string) => sessions.sessionOf(claudeId),
    maskOf: (claudeId: string) => maskOf(host.db, sessions.recordOf(claudeId)),
  };

  return {
    history: {
      search: os.history.search.handler(({ input, signal }) =>
        search(searchScope, input, signal).catch((error: unknown) => {
          if (input.wait && error instanceof BeingRebuilt)
            return search(searchScope, input, signal);
          throw error;
        }),
      ),
      usage: os.history.usage.handler(async ({ input: { days = 30, timeZone, wait }, signal }) => {
        if (wait || host.index.progress === 1) await host.index.catchUp(signal);
        const rows = host.index.read((index) => usageRows(host.db, index, days, timeZone));
        return { rows, limits: planLimits(host.db) };
      }),
      rebuildIndex: os.history.rebuildIndex.handler(() => host.index.reindex().then(() => DONE)),
    },

    trash: {
      list: os.trash.list.handler(() => host.trash.list()),
      restore: os.trash.restore.handler(async ({ input }) =>
        (await host.trash.restore(input.trashedId)).view(),
      ),
      empty: os.trash.empty.handler(() => host.trash.purge(Infinity).then(() => DONE)),
    },
  };
}
