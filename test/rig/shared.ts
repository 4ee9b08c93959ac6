import { isDeepStrictEqual } from 'node:util';
import { onTestFinished } from 'vitest';
import type { Script } from '../model/server.ts';
import { clear, isUp, stateOf } from './leftovers.ts';
import { createWorld } from './world.ts';

async function startReusable() {
  const world = await createWorld();
  await world.startHub();
  const settings = await world.api.hub.settings();
  const { script, judge, usage, headers } = world.model;
  const pristine = await stateOf(world);

  /** Resolves to whether it is as new again. */
  async function reset() {
    if (!isUp(world)) return false;
    await world.api.hub.configure(settings);
    await clear(world);
    Object.assign(world.model, { script, judge, usage, headers, requests: [] });
    return isDeepStrictEqual(await stateOf(world), pristine);
  }
  return { world, reset };
}

let idle: Awaited<ReturnType<typeof startReusable>> | undefined;

// What Vitest's own worker fixtures use.
(globalThis as any).__vitest_worker__.onCleanup(() => idle?.world.dispose());

/**
 * Like `startRopewalk`, but it may be one that an earlier test has used, which saves a second. It is
 * passed on only if its databases and its home could be cleared to what they were. What hub and host
 * hold in memory alone, their log, the search index and the snapshot stores do carry over.
 * A test that stops the hub must wait until it is gone, or start it again.
 */
export async function borrowRopewalk({ script }: { script?: Script } = {}) {
  const taken = idle;
  idle = undefined;
  const borrowed = taken ?? (await startReusable());
  const { world, reset } = borrowed;
  onTestFinished(async ({ task }) => {
    const mayPassOn = !idle && task.result?.state !== 'fail';
    // A session that a terminal still runs, for one, refuses to be deleted.
    if (mayPassOn && (await reset().catch(() => false))) idle = borrowed;
    else await world.dispose();
  });
  if (script) world.model.script = script;
  return world;
}
