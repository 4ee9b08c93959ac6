import { BUILD } from './build.ts';
import { conflict } from './errors.ts';
import { importBundle } from './paths.ts';

/** For a bundle that is handed its program's objects, and so must be of the same build. */
export function kitLoader<Kit extends { BUILD: string }>(name: string): () => Promise<Kit> {
  let loading: Promise<Kit> | undefined;
  async function load(): Promise<Kit> {
    const kit = await importBundle<Kit>(name);
    if (kit.BUILD === BUILD) return kit;
    throw conflict(`Ropewalk has been upgraded. Run \`ropewalk restart\` to use ${name}.`);
  }
  return () => (loading ??= load());
}
