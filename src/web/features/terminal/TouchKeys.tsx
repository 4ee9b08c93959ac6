import type { Terminal } from '@xterm/xterm';
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, ClipboardPaste } from 'lucide-react';
import type { MouseEvent } from 'react';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';

const ARROWS = [
  { label: 'Left', icon: ArrowLeft, letter: 'D' },
  { label: 'Down', icon: ArrowDown, letter: 'B' },
  { label: 'Up', icon: ArrowUp, letter: 'A' },
  { label: 'Right', icon: ArrowRight, letter: 'C' },
];

/** What a key sends while Ctrl is held. */
export const withControl = (typed: string): string =>
  /^[ @-_a-z]$/.test(typed) ? String.fromCharCode(typed.charCodeAt(0) & 0x1f) : typed;

interface Props {
  terminal: Terminal;
  /** Ctrl applies to the next key. */
  isControlHeld: boolean;
  holdControl: (held: boolean) => void;
}

/** The keys that a phone's keyboard lacks. */
export function TouchKeys({ terminal, isControlHeld, holdControl }: Props) {
  const key = (press: () => unknown) => ({
    variant: 'ghost' as const,
    size: 'sm' as const,
    className: 'min-w-0 flex-1 aria-pressed:bg-ink aria-pressed:text-on-ink',
    // The focus stays in the terminal, and so the phone's keyboard stays up.
    onMouseDown: (event: MouseEvent) => event.preventDefault(),
    onClick: () => attempt(press),
  });
  const arrow = (letter: string) =>
    `\x1b${terminal.modes.applicationCursorKeysMode ? 'O' : '['}${letter}`;
  function toggleControl(): void {
    holdControl(!isControlHeld);
    terminal.focus();
  }

  return (
    <fieldset
      aria-label="Terminal keys"
      data-repeatable
      className="hidden min-w-0 border-t border-line bg-panel p-1 touch:flex"
    >
      <Button {...key(() => terminal.input('\x1b'))}>Esc</Button>
      <Button {...key(() => terminal.input('\t'))}>Tab</Button>
      <Button {...key(toggleControl)} aria-pressed={isControlHeld}>
        Ctrl
      </Button>
      {ARROWS.map(({ letter, ...look }) => (
        <IconButton key={letter} {...look} {...key(() => terminal.input(arrow(letter)))} />
      ))}
      <IconButton
        label="Paste"
        icon={ClipboardPaste}
        {...key(async () => terminal.paste(await navigator.clipboard.readText()))}
      />
    </fieldset>
  );
}
