import { create } from 'zustand';
import { messageOf } from '../../core/format.ts';

export interface Toast {
  message: string;
  isError: boolean;
  /** A button on it, such as Undo. */
  action?: { title: string; run: () => unknown };
}

const MOST_SHOWN = 3;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

const without = (message: string) =>
  useToasts.getState().toasts.filter((shown) => shown.message !== message);

function show(added: Toast): void {
  useToasts.setState({ toasts: [...without(added.message), added].slice(-MOST_SHOWN) });
}

export function dismissToast(message: string): void {
  useToasts.setState({ toasts: without(message) });
}

export function toast(message: string, action?: Toast['action']): void {
  show({ message, isError: false, action });
}

export function toastError(error: unknown): void {
  show({ message: messageOf(error), isError: true });
}
