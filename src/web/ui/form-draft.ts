// A form's unsaved edits, kept outside its component so that Escape, a tab change, navigation and a
// reload lose none. Only edited fields are kept, so a save need not overwrite the others.
import { useState } from 'react';
import { create } from 'zustand';

/** By field name: the typed `value`, and the saved value that it was typed over. */
type Edits = Record<string, { base?: unknown; value?: unknown }>;

const STORAGE_PREFIX = 'ropewalk.form.';
const NO_EDITS: Edits = {};

const useEdits = create<Record<string, Edits | undefined>>(() =>
  Object.fromEntries(
    Object.entries<string>(sessionStorage)
      .filter(([key]) => key.startsWith(STORAGE_PREFIX))
      .map(([key, json]) => [key.slice(STORAGE_PREFIX.length), JSON.parse(json) as Edits]),
  ),
);

const getEdits = (key: string) => useEdits.getState()[key] ?? NO_EDITS;

export const isSameJson = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

function storeEdits(key: string, edits: Edits, isSecret = false): void {
  const isEmpty = Object.keys(edits).length === 0;
  useEdits.setState({ [key]: isEmpty ? undefined : edits });
  sessionStorage.removeItem(STORAGE_PREFIX + key);
  if (isEmpty || isSecret) return;
  try {
    sessionStorage.setItem(STORAGE_PREFIX + key, JSON.stringify(edits));
  } catch {
    // Over the storage quota: the edits stay in memory, until a reload.
  }
}

const toChanges = <Values>(edits: Edits) =>
  Object.fromEntries(
    Object.entries(edits).map(([field, { value }]) => [field, value]),
  ) as Partial<Values>;

/** Removes a draft, and returns its edited fields. */
export function takeFormDraft<Values>(key: string): Partial<Values> {
  const changes = toChanges<Values>(getEdits(key));
  storeEdits(key, NO_EDITS);
  return changes;
}

export interface DraftControls {
  /** The form opened with edits from an earlier time, and still has some. */
  isRestored: boolean;
  /** Increases with each `discard`. As a React key, it resets uncontrolled fields. */
  discardCount: number;
  /** Call after a save, and when the user cancels. */
  discard: () => void;
}

export interface FormDraft<Values> extends DraftControls {
  /** The saved values, with the edits applied. */
  values: Values;
  /** The edited fields. */
  changes: Partial<Values>;
  change: (changes: Partial<Values>) => void;
  /** Whether saving would overwrite a field that has changed in `latest` since it was edited here. */
  conflictsWith: (latest: Values) => boolean;
}

/** `key` identifies the form and its subject. A secret draft is never written to storage. */
export function useFormDraft<Values extends object>(
  key: string,
  saved: Values,
  { isSecret = false } = {},
): FormDraft<Values> {
  const edits = useEdits((all) => all[key] ?? NO_EDITS);
  const [wasRestored, setRestored] = useState(edits !== NO_EDITS);
  const [discardCount, setDiscardCount] = useState(0);
  if (wasRestored && edits === NO_EDITS) setRestored(false);
  const changes = toChanges<Values>(edits);

  return {
    values: { ...saved, ...changes },
    changes,
    isRestored: wasRestored,
    discardCount,

    change(changed) {
      const next = { ...getEdits(key) };
      for (const [field, value] of Object.entries(changed)) {
        const { base } = next[field] ?? { base: saved[field as keyof Values] };
        if (isSameJson(value, saved[field as keyof Values])) delete next[field];
        else next[field] = { base, value };
      }
      storeEdits(key, next, isSecret);
    },

    discard() {
      storeEdits(key, NO_EDITS);
      setDiscardCount((count) => count + 1);
    },

    conflictsWith: (latest) =>
      Object.entries(edits).some(([field, { base, value }]) => {
        const current = latest[field as keyof Values];
        return !isSameJson(current, base) && !isSameJson(current, value);
      }),
  };
}

/** The fields of `after` that differ from `before`. */
export const getChangedFields = <Values extends object>(before: Values, after: Values) =>
  Object.fromEntries(
    Object.entries(after).filter(
      ([field, value]) => !isSameJson(value, before[field as keyof Values]),
    ),
  ) as Partial<Values>;
