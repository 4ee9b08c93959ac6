import type { KeyboardEvent } from 'react';

export const hasTouchKeyboard = () => matchMedia('(pointer: coarse)').matches;

/** Safari ends a composition before the Enter that confirms it, which has only this key code. */
export const isComposing = (event: KeyboardEvent) =>
  event.nativeEvent.isComposing || event.keyCode === 229;

/** Whether this key submits a text area, rather than breaking its line. */
export function isSubmitKey(event: KeyboardEvent): boolean {
  if (event.key !== 'Enter' || event.shiftKey || event.altKey || isComposing(event)) return false;
  return event.ctrlKey || event.metaKey || !hasTouchKeyboard();
}
