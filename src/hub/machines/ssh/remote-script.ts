import { MARK, type Wanted } from '../../../contract/ssh-setup.ts';
import { shellWord } from '../../../core/shell-word.ts';
import { MIN_NODE_MAJOR, NODE_VERSION_PROBE } from '../../../node/node-version.js';

/**
 * For `sh` on the other machine: finds Node, and runs the installer with it. It is one command, so
 * the shell has read all of it, and no more, before anything runs.
 */
export function remoteScript(installer: string, wanted: Wanted): string {
  return `{
  found=
  try() {
    [ -x "$1" ] || return 0
    if "$1" -e ${shellWord(NODE_VERSION_PROBE)} </dev/null >/dev/null 2>&1; then
      exec "$1" --input-type=module -e ${shellWord(installer)} ${shellWord(JSON.stringify(wanted))}
    fi
    found=$("$1" --version </dev/null 2>/dev/null | tr -cd 'v0-9.')
  }
  try "$(command -v node)"
  for node in "$HOME"/.nvm/versions/node/*/bin/node "$HOME"/.volta/bin/node \\
    "$HOME"/.local/share/fnm/node-versions/*/installation/bin/node \\
    "$HOME"/.local/share/mise/installs/node/*/bin/node "$HOME"/.asdf/installs/nodejs/*/bin/node
  do try "$node"; done
  try "$("$SHELL" -l -i -c 'command -v node' </dev/null 2>/dev/null | grep '^/' | tail -n 1)"
  problem="Install Node.js ${MIN_NODE_MAJOR} or later there: it has \${found:-none}."
  printf '\\n%s{"type":"failed","problem":"%s"}\\n' ${MARK} "$problem"
  exit 1
}
`;
}
