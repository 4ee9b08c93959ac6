import { DONE } from '../../contract/fields.ts';
import { getCredential, setCredential } from '../claude/account.ts';
import { runChecks } from '../claude/doctor.ts';
import { storageUse } from '../history/storage.ts';
import { storageChecks } from '../history/storage-checks.ts';
import type { Host } from '../host.ts';
import { hookStatus, setHook } from '../outside/hook-settings.ts';
import * as commands from '../sessions/commands.ts';
import { computerRoutes } from './computer.ts';
import { os } from './implementer.ts';

export function machineRoutes(host: Host) {
  const { sessions } = host;
  return {
    machine: {
      ...computerRoutes(host),
      doctor: os.machine.doctor.handler(async () =>
        (
          await Promise.all([
            runChecks(getCredential(host.db)),
            host.awake.check(),
            host.sandboxes.check(),
            storageChecks(host.db),
          ])
        ).flat(),
      ),
      storage: os.machine.storage.handler(() =>
        storageUse(host.worktrees.listRetainedDirectories()),
      ),
      account: os.machine.account.handler(() => ({ credential: getCredential(host.db) })),
      setAccount: os.machine.setAccount.handler(async ({ input: { credential } }) => {
        if (credential === getCredential(host.db)) return { credential };
        setCredential(host.db, credential);
        for (const { slot } of sessions.runners) slot.isOutdated ||= !slot.isVacant;
        await host.factory.spare.discard();
        return { credential };
      }),
      hooks: os.machine.hooks.handler(hookStatus),
      setHooks: os.machine.setHooks.handler(({ input }) => {
        setHook(input.installed);
        return hookStatus();
      }),
    },

    control: {
      configure: os.control.configure.handler(({ input }) => {
        host.startFolder = input.startFolder ?? host.startFolder;
        host.configure(input.settings);
        return DONE;
      }),
      keep: os.control.keep.handler(async ({ input }) => {
        for (const id of input.ids) await commands.setKeep(sessions.get(id), input.keep);
        return DONE;
      }),
      end: os.control.end.handler(async ({ input }) => {
        const ids = new Set(input.ids);
        const inUse = sessions.runners.filter(({ record }) => ids.has(record.id));
        await Promise.all([
          ...inUse.map(commands.stopWork),
          ...input.ids.flatMap((id) => [...host.companions].map((each) => each.endFor(id))),
        ]);
        const inWorktrees = input.ids.filter((id) =>
          host.worktrees.locator.findCached(host.list.get(id)?.cwd ?? ''),
        );
        for (const id of inWorktrees)
          await host.worktrees.cleanUp(sessions.get(id), [...input.ids, ...input.archived]);
        return inUse.map((session) => session.view());
      }),
      retire: os.control.retire.handler(({ input }) => {
        host.setRetiring(input.retiring, input.forSuccessor);
        return DONE;
      }),
      shutdown: os.control.shutdown.handler(() => host.shutDown().then(() => DONE)),
    },
  };
}
