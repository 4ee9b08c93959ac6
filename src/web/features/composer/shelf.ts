import { toastError } from '../../ui/toast.ts';

/** Small records that outlive the page and are shared by its tabs. */
export interface Shelf<Value> {
  entries: () => [key: string, value: Value][];
  /** `undefined` removes it. */
  put: (key: string, value: Value | undefined) => void;
  /** Reports what other tabs put. */
  watch: (onPut: (key: string, value: Value | undefined) => void) => void;
}

const NO_ROOM = 'The browser has no room to keep this text. Do not reload before it is sent.';

/**
 * In localStorage, because its writes are done before a reload can cut them off.
 * Each record has a key of its own, so that two tabs never overwrite each other's.
 */
export function openShelf<Value>(name: string): Shelf<Value> {
  const prefix = `ropewalk.${name}.`;
  const parse = (json: string) => JSON.parse(json) as Value;
  return {
    entries: () =>
      Object.entries<string>(localStorage)
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, json]) => [key.slice(prefix.length), parse(json)]),

    put(key, value) {
      if (value === undefined) return localStorage.removeItem(prefix + key);
      try {
        localStorage.setItem(prefix + key, JSON.stringify(value));
      } catch {
        toastError(NO_ROOM);
      }
    },

    watch(onPut) {
      window.addEventListener('storage', ({ key, newValue }) => {
        if (!key?.startsWith(prefix)) return;
        onPut(key.slice(prefix.length), newValue === null ? undefined : parse(newValue));
      });
    },
  };
}
