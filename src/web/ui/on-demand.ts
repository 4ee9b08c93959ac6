import { useConnection } from '../hub.ts';

const modules = new WeakMap<object, unknown>();

/** What a loader gives, if it has already been fetched. */
export const loadedBy = <Module>(loader: () => Promise<Module>) =>
  modules.get(loader) as Module | undefined;

/** Fetches code that is about to be wanted. A failure shows where it is used. */
export const prefetch = (loader: () => Promise<unknown>) => void loader().catch(() => {});

/**
 * Wraps an `import()`. Chromium remembers a failed one until the page is reloaded, so none is
 * tried while the hub is away.
 */
export function onDemand<Module>(load: () => Promise<Module>): () => Promise<Module> {
  return async function loader(): Promise<Module> {
    const loaded = loadedBy(loader);
    if (loaded) return loaded;
    if (useConnection.getState().state === 'lost') {
      throw new Error('This opens once the connection to Ropewalk is back');
    }
    const module = await load();
    modules.set(loader, module);
    return module;
  };
}

export const loadMenuPopup = onDemand(() => import('./MenuPopup.tsx'));

/** `askChoice` and `askText`. */
export const loadPrompts = onDemand(() => import('./prompts.tsx'));
