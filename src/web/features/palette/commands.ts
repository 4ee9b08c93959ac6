import { createContext, use, useId, useLayoutEffect } from 'react';
import { create } from 'zustand';
import { type Action, attempt } from '../../ui/action.ts';
import { matchesKeys } from '../../ui/keys.ts';
import { SlotContext } from '../layout/slot.ts';
import { useLayout } from '../layout/store.ts';
import { isOffered } from '../sign-in/role.ts';

export interface Command extends Action {
  group?: string;
  /** Has keys, but no row in the palette. */
  hidden?: boolean;
  /** Its keys work even within `data-owns-keys`, as in a terminal. */
  isWayOut?: boolean;
}

interface Offer {
  /** The pane that they belong to, if any. */
  paneId: string | undefined;
  commands: Command[];
}

/** False around a part of the page whose commands must not be on offer just now. */
export const CommandsOn = createContext(true);

const NONE: Command[] = [];

/** By the component that offers them. */
const useOffers = create<Record<string, Offer>>(() => ({}));

/** The focused pane's come first, so that its keys win over the page's. */
function commandsIn(offers: Record<string, Offer>, focus: string): Command[] {
  const of = (id: string | undefined) =>
    Object.values(offers).flatMap(({ paneId, commands }) => (paneId === id ? commands : []));
  return [...of(focus), ...of(undefined)].filter(isOffered);
}

export function useCurrentCommands(): Command[] {
  const focus = useLayout((layout) => layout.focus);
  return commandsIn(useOffers(), focus);
}

/**
 * Offers commands in the palette and binds their keys while mounted; in a pane, only while that
 * has the focus. No need to memoise them.
 */
export function useCommands(wanted: Command[]): void {
  const commands = use(CommandsOn) ? wanted : NONE;
  const owner = useId();
  const paneId = use(SlotContext)?.id;
  // Before the paint, or a key pressed as soon as something shows could find no command yet.
  useLayoutEffect(
    () => useOffers.setState({ [owner]: { paneId, commands } }),
    [owner, paneId, commands],
  );
  useLayoutEffect(
    () => () => useOffers.setState(({ [owner]: _, ...others }) => others, true),
    [owner],
  );
}

/** The command that a key press is bound to, if any. */
export function findCommand(event: KeyboardEvent): Command | undefined {
  const isOwned = event.target instanceof Element && event.target.closest('[data-owns-keys]');
  return commandsIn(useOffers.getState(), useLayout.getState().focus).find(
    ({ keys, isWayOut }) => keys && (isWayOut || !isOwned) && matchesKeys(event, keys),
  );
}

window.addEventListener('keydown', (event) => {
  if (event.defaultPrevented || event.isComposing) return;
  // An open dialog or menu has the keyboard to itself.
  if (document.querySelector('dialog, [role=dialog], [role=menu]')) return;
  const command = findCommand(event);
  if (!command) return;
  event.preventDefault();
  // A held key must not, say, approve the next request too.
  if (!event.repeat) attempt(command.run);
});
