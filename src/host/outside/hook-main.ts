// Claude Code runs this when a terminal session asks for permission, while its own dialog shows.
// It prints the answer given in Ropewalk. If anything is amiss it prints nothing, and the dialog
// stays. It uses the host's private socket: a port could be anyone's while Ropewalk is down.
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { HostAddress } from '../../node/addresses.ts';

// Any other kind of session has no dialog to fall back on, and would only wait.
if (process.env.CLAUDE_CODE_ENTRYPOINT === 'cli') {
  process.on('uncaughtException', () => process.exit(0));
  const hook = await json(process.stdin);
  const address = readFileSync(join(import.meta.dirname, 'host.json'), 'utf8');
  const { socket, secret } = JSON.parse(address) as HostAddress;
  const host = connect(socket);
  host.write(`${JSON.stringify({ ropewalk: 'hello', secret, hook })}\n`);
  host.pipe(process.stdout);
}
