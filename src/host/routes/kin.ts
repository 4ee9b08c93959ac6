import { narrower } from '../../core/modes.ts';
import { restOf } from '../families/rest.ts';
import type { Host } from '../host.ts';
import { stopWork, update } from '../sessions/commands.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { onSession, os } from './implementer.ts';

async function nurseryOf({ record, services }: SessionRunner) {
  const { cwd, extraDirs, model, effort, mode, briefing } = record;
  const choices = { model, effort: effort ?? undefined, mode, only: briefing?.only };
  if (!record.sandbox) {
    const { problem } = await services.worktrees.factory.offer(cwd);
    return { ...choices, cwd, extraDirs, worktree: problem === null };
  }
  const { home, source, engine, setup, sites, presets, skills, plugins, connectors } =
    record.sandbox;
  const reach = { sites, presets, skills, plugins, connectors };
  return {
    ...choices,
    cwd: home,
    sandbox: { ...reach, source, engine, setup: setup ?? undefined },
  };
}

export function kinRoutes(host: Host) {
  const { sessions } = host;
  const { returningSession, returningDone } = onSession(host);
  return {
    kin: {
      nursery: os.kin.nursery.handler(({ input }) => nurseryOf(sessions.get(input.id))),
      rest: os.kin.rest.handler(({ input }) => restOf(sessions.get(input.id), input)),
      halt: os.kin.halt.handler(returningDone(stopWork)),
      confine: os.kin.confine.handler(
        returningSession(async (session, input) => {
          const { record } = session;
          if (input.mode === null) {
            Object.assign(record, { ceiling: undefined, narrowedFrom: undefined });
            return session.save();
          }
          // A parent that plans for a while does not leave its children planning for good.
          const wanted = record.narrowedFrom ?? record.mode;
          const mode = narrower(wanted, input.mode);
          record.ceiling = input.mode;
          if (mode !== record.mode) await update(session, { mode });
          record.narrowedFrom = mode === wanted ? undefined : wanted;
          session.save();
        }),
      ),
    },
  };
}
