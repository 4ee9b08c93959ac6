// A shortcut is written as "Mod+Shift+P". Mod is Cmd on Apple's systems and Ctrl elsewhere.

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

const SYMBOLS: Record<string, string> = {
  ArrowUp: '↑',
  ArrowDown: '↓',
  Delete: IS_APPLE ? '⌦' : 'Del',
  ...(IS_APPLE ? { Mod: '⌘', Ctrl: '⌃', Alt: '⌥', Shift: '⇧' } : { Mod: 'Ctrl' }),
};

/** With Shift these type another character, so they are known by their place on the keyboard. */
const CODES: Record<string, string | undefined> = {
  '[': 'BracketLeft',
  ']': 'BracketRight',
  '\\': 'Backslash',
  '`': 'Backquote',
  '.': 'Period',
};

/** The modifier of global arrow shortcuts. On Apple's systems, Option alone moves the text cursor. */
export const ARROW_MODIFIER = IS_APPLE ? 'Alt+Mod' : 'Alt';

export function formatKeys(keys: string): string {
  const parts = keys.split('+').map((part) => SYMBOLS[part] ?? part);
  return parts.join(IS_APPLE ? '' : '+');
}

export function matchesKeys(event: KeyboardEvent, keys: string): boolean {
  const parts = keys.replace('Mod', IS_APPLE ? 'Meta' : 'Ctrl').split('+');
  const key = parts.at(-1) ?? '';
  return (
    event.ctrlKey === parts.includes('Ctrl') &&
    event.metaKey === parts.includes('Meta') &&
    event.altKey === parts.includes('Alt') &&
    event.shiftKey === parts.includes('Shift') &&
    (event.key.toLowerCase() === key.toLowerCase() || event.code === CODES[key])
  );
}
