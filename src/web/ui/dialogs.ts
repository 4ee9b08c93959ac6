import type { ReactNode } from 'react';
import { create } from 'zustand';

/** Closes a dialog, with the user's answer if there is one. */
export type Close<Answer = never> = (answer?: Answer) => void;

export const useDialogs = create<{ open: { key: number; node: ReactNode }[] }>(() => ({
  open: [],
}));

let lastKey = 0;

/** Shows a dialog above any that are open, and resolves when it closes. */
export function showDialog<Answer = never>(
  render: (close: Close<Answer>) => ReactNode,
): Promise<Answer | undefined> {
  const key = ++lastKey;
  return new Promise((resolve) => {
    const node = render((answer) => {
      useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.key !== key) }));
      resolve(answer);
    });
    useDialogs.setState(({ open }) => ({ open: [...open, { key, node }] }));
  });
}
