// What containers and pods share: the image made from deploy/image/Containerfile, and its use.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { shellWord } from '../../../core/shell-word.ts';
import { readText, replaceFile } from '../../../node/files.ts';
import { MIN_NODE_MAJOR, NODE_VERSION_PROBE } from '../../../node/node-version.js';
import { paths } from '../../../node/paths.ts';
import { guestFiles } from './guest-files.ts';

export const IMAGE = {
  root: '/sandbox',
  claude: '/opt/ropewalk/claude',
  /** Must be writable. Node finds the image's packages from there. */
  guest: '/opt/ropewalk/guest',
  /** Also the group. */
  user: 1000,
};

export const LABELS = { owner: 'ropewalk.owner', session: 'ropewalk.session' };

/** Tells this state folder's sandboxes from others' in the same container engine or cluster. */
export function ownerId(): string {
  const file = join(paths.private, 'sandbox-owner');
  const known = readText(file)?.trim();
  if (known) return known;
  const id = randomUUID();
  replaceFile(file, id);
  return id;
}

/** `command` reads the guest's files, which are `preamble`, from its input, and then runs them. */
export async function guestLaunch(): Promise<{ command: string[]; preamble: Buffer }> {
  const files = await guestFiles();
  const script = [
    'set -e',
    // Unlike head, every dd stops reading at the exact byte.
    ...files.map(
      ({ name, content }) =>
        `dd of=${IMAGE.guest}/${name} bs=${content.length} count=1 iflag=fullblock status=none`,
    ),
    `node -e ${shellWord(NODE_VERSION_PROBE)} </dev/null || {`,
    `  echo "Rebuild the sandbox image: Ropewalk needs Node.js ${MIN_NODE_MAJOR} or later, but it has $(node --version)." >&2`,
    '  exit 1',
    '}',
    // As a container's first process the shell collects orphans, and nothing inside can stop it.
    'trap exit TERM',
    'exec 3<&0',
    `node ${IMAGE.guest}/guest.js <&3 3<&- &`,
    'wait $!',
  ];
  return {
    command: ['/bin/sh', '-c', script.join('\n')],
    preamble: Buffer.concat(files.map(({ content }) => content)),
  };
}
