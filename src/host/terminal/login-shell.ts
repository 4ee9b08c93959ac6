import { platform } from '../../node/platform/index.ts';
import { personEnvironment } from '../claude/environment.ts';

/** What describes the terminal that Ropewalk itself was started in. */
const OF_ANOTHER_TERMINAL = /^(TERM_|ITERM_|KITTY_|VTE_|VSCODE_|WT_|ZELLIJ)/;

export function shellEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(personEnvironment()).filter(
    ([name]) => !OF_ANOTHER_TERMINAL.test(name),
  );
  return {
    // A service has no locale, and a shell without one garbles accents.
    LANG: platform.defaultLocale,
    ...Object.fromEntries(inherited),
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'ropewalk',
  };
}
