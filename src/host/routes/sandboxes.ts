import { isDeepStrictEqual } from 'node:util';
import { DONE } from '../../contract/fields.ts';
import type { SandboxDetails } from '../../contract/sandboxes.ts';
import { splitMachinePath } from '../../core/machine-path.ts';
import { badRequest } from '../../node/errors.ts';
import { resolveFolder } from '../folders/resolve.ts';
import type { Host } from '../host.ts';
import { loadKit } from '../sandbox/load-kit.ts';
import { tell } from '../sandbox/notices.ts';
import { type CloudSession, isCloud } from '../sandbox/sandboxes.ts';
import { changeSandboxSettings, sandboxSettings } from '../sandbox/settings.ts';
import { os } from './implementer.ts';

/** The hub has resolved those of other machines. */
const trueFolder = (folder: string) =>
  splitMachinePath(folder).host ? folder : resolveFolder(folder);

export function sandboxRoutes({ db, sessions, sandboxes, operations }: Host) {
  function cloudSession(id: string): CloudSession {
    const session = sessions.get(id);
    if (!isCloud(session)) throw badRequest('This session does not run in a sandbox.');
    return session;
  }

  async function details(id: string): Promise<SandboxDetails> {
    const { originOf } = await loadKit();
    const { sandbox } = cloudSession(id).record;
    return structuredClone({ ...sandbox, origin: originOf(sandbox) });
  }

  const workplace = async (id: string) => (await cloudSession(id).place.start()).workplace;

  return {
    lending: { use: os.lending.use.handler(async ({ input }) => (await loadKit()).lend(input)) },

    sandboxes: {
      status: os.sandboxes.status.handler(() => sandboxes.status()),
      configure: os.sandboxes.configure.handler(async ({ input: { host: _, ...change } }) => {
        const sites = change.sites && (await loadKit()).checkSites(change.sites);
        changeSandboxSettings(db, { ...change, sites });
        for (const session of sessions.runners.filter(isCloud)) session.changed();
        return sandboxSettings(db);
      }),
      setKey: os.sandboxes.setKey.handler(async ({ input }) => {
        (await loadKit()).setKey(db, input.name, input.secret);
        return DONE;
      }),
      offers: os.sandboxes.offers.handler(async ({ input }) =>
        (await loadKit()).offersIn(resolveFolder(input.cwd)),
      ),
      admit: os.sandboxes.admit.handler(async ({ input }) => {
        const { connectors = [], skills = [], plugins = [], sites = [] } = input;
        const [kit, cwd] = [await loadKit(), resolveFolder(input.cwd)];
        kit.checkSites(sites);
        kit.admitExtras({ connectors, skills, plugins }, cwd);
        return { problem: input.start ? await sandboxes.problemWith(cwd) : null };
      }),
      get: os.sandboxes.get.handler(({ input }) => details(input.id)),
      watch: os.sandboxes.watch.handler(({ input, signal }) =>
        sandboxes.changed.changes(() => details(input.id), signal),
      ),
      update: os.sandboxes.update.handler(async ({ input }) => {
        const { checkSites } = await loadKit();
        const session = cloudSession(input.id);
        await session.loadConversation();
        const { sandbox } = session.record;
        const sites = checkSites(input.sites ?? sandbox.sites);
        // One that is connected stays what it is, even if it has gone or become a link.
        const asConnected = (each: string) =>
          sandbox.folders.includes(each) ? each : trueFolder(each);
        const folders = [...new Set(input.folders?.map(asConnected) ?? sandbox.folders)];
        if (!isDeepStrictEqual(folders, sandbox.folders))
          tell(
            session,
            `The folders connected to this sandbox are now: ${folders.join(', ') || 'none'}.`,
          );
        Object.assign(sandbox, { sites, folders, presets: input.presets ?? sandbox.presets });
        sandbox.refusals = sandbox.refusals.filter(({ site }) => !sites.includes(site));
        session.save();
        session.changed();
        (await session.place.sandbox()).recheck();
        return details(input.id);
      }),
      reopen: os.sandboxes.reopen.handler(async ({ input }) => {
        await workplace(input.id);
        return details(input.id);
      }),
      bringHome: os.sandboxes.bringHome.handler(async ({ input }) =>
        (await loadKit()).importWork(operations, await workplace(input.id), input),
      ),
      download: os.sandboxes.download.handler(async ({ input }) =>
        (await loadKit()).download(await workplace(input.id), input),
      ),
    },
  };
}
