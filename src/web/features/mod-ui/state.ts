import { create } from 'zustand';
import type { ModState } from '../../../contract/mod-ui.ts';
import { oneLine } from '../../../core/format.ts';
import { NO_MOD_STATE } from '../../../core/mod-ui/no-state.ts';
import { api } from '../../hub.ts';
import { sharedWatch } from '../../ui/shared-watch.ts';
import { dismissToast, toast } from '../../ui/toast.ts';
import { fetchCatalog } from '../conversation/catalog.ts';
import { runErrand } from './errands.ts';

/** This page, among those that show a session. */
export const PAGE = String(Math.random());

const REMEMBERED = 200;
const TOAST_CHARACTERS = 300;

const REFUSED: ModState = { ...NO_MOD_STATE, revision: '' };

const useStates = create<Record<string, ModState | undefined>>(() => ({}));
export const modStateOf = (id: string) => useStates.getState()[id];

const seen = new Set<string>();

/** True once for each id: every state repeats what is recent. */
export function isNew({ id }: { id: string }): boolean {
  if (seen.has(id)) return false;
  seen.add(id);
  for (const old of [...seen].slice(0, -REMEMBERED)) seen.delete(old);
  return true;
}

let toasts: string[] = [];

/** They leave room for one of Ropewalk's own, which may be the only way to undo something. */
function showToast(message: string): void {
  for (const old of toasts.slice(0, -1)) dismissToast(old);
  toasts = [...toasts.slice(-1), message];
  toast(message);
}

function take(id: string, state: ModState): void {
  const before = modStateOf(id);
  useStates.setState({ [id]: state });
  for (const { mod, text } of state.toasts.filter(isNew)) {
    showToast(`${mod}: ${oneLine(text, TOAST_CHARACTERS)}`);
  }
  for (const errand of state.errands.filter(isNew)) void runErrand(id, errand);
  if (before?.process === state.process && before.commands !== state.commands) {
    fetchCatalog({ id }).catch(() => {});
  }
}

/** Yields only once, so that a change redraws just those who select it. */
async function* pull(id: string, signal: AbortSignal) {
  signal.addEventListener('abort', () => useStates.setState({ [id]: undefined }));
  for (let after: string | undefined; !signal.aborted;) {
    const page = document.hidden ? undefined : PAGE;
    const state = await api.modUi.state({ id, after, page }, { signal });
    take(id, state);
    if (!after) yield true;
    after = state.revision;
  }
}

const usePulling = sharedWatch(async (id, signal) => pull(id, signal));

/** Undefined until the first state has come. */
export function useModState<Part>(id: string, select: (state: ModState) => Part): Part | undefined {
  const { error } = usePulling(id);
  return useStates((all) => {
    const state = error === undefined ? all[id] : REFUSED;
    return state && select(state);
  });
}
