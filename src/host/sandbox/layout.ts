import { posix } from 'node:path';

/** The folders of a sandbox, as seen from inside. The guest makes them. */
export function layoutOf(root: string) {
  const home = posix.join(root, 'home');
  return {
    root,
    home,
    claudeConfig: posix.join(home, '.claude'),
    state: posix.join(root, 'state'),
    temporary: posix.join(root, 'tmp'),
    /** The session's folder lies in this one. */
    work: posix.join(root, 'work'),
  };
}
export type Layout = ReturnType<typeof layoutOf>;

/** What a guest starts with, besides a `PATH`. `claude` is that program's path inside. */
export function guestEnvironment(
  root: string,
  claude: string,
  temporary = layoutOf(root).temporary,
): Record<string, string> {
  const { home, claudeConfig, state } = layoutOf(root);
  return {
    ROPEWALK_SANDBOX: root,
    ROPEWALK_HOME: state,
    ROPEWALK_CLAUDE: claude,
    HOME: home,
    CLAUDE_CONFIG_DIR: claudeConfig,
    TMPDIR: temporary,
    CLAUDE_CODE_TMPDIR: temporary,
    IS_SANDBOX: '1',
    LANG: 'C.UTF-8',
  };
}
