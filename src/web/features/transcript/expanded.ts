import { create } from 'zustand';
import type { ViewItem } from '../../../core/conversation-view.ts';
import type { ViewMode } from './fold.ts';

type Choices = Record<string, boolean | undefined>;

const NO_CHOICES: Choices = {};

/** What the user opened or closed, by session. Rows forget it, since they come and go. */
const useAllChoices = create<Record<string, Choices | undefined>>(() => ({}));

let beforeReveal: Choices = {};

function choose(sessionId: string, choices: Choices): void {
  useAllChoices.setState((all) => ({ [sessionId]: { ...all[sessionId], ...choices } }));
}

export function useChoices(sessionId: string): Choices {
  return useAllChoices((all) => all[sessionId] ?? NO_CHOICES);
}

export function useExpanded(sessionId: string, key: string, byDefault = false) {
  const open = useAllChoices((all) => all[sessionId]?.[key] ?? byDefault);
  function toggle(): void {
    delete beforeReveal[key];
    choose(sessionId, { [key]: !open });
  }
  return [open, toggle] as const;
}

/** By mode, so that a block closed in one view still opens in the views that show thinking. */
export const thinkingKey = (item: ViewItem, mode: ViewMode) => `${mode}:${item.key ?? item.id}`;

/**
 * Opens `keys` and puts back what the last call opened, or each letter typed into Find would leave
 * another step open. With no keys, what is open stays so.
 */
export function reveal(sessionId: string, keys: string[] | undefined): void {
  const undone = beforeReveal;
  beforeReveal = {};
  if (!keys) return;
  const choices = { ...useAllChoices.getState()[sessionId], ...undone };
  for (const key of keys) beforeReveal[key] = choices[key];
  choose(sessionId, { ...undone, ...Object.fromEntries(keys.map((key) => [key, true])) });
}
