// Runs inside the host: both ends of a sandbox's channel, with a plain directory for the sandbox.
import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { duplexPair } from 'node:stream';
import { workHandlers } from '../../src/host/guest/work-handlers.ts';
import type { Host } from '../../src/host/host.ts';
import { layoutOf } from '../../src/host/sandbox/layout.ts';
import { seed } from '../../src/host/sandbox/work/work.ts';
import { Channel, serveChannel } from '../../src/node/channel.ts';

/** The first call for a repository copies it in. The directory outlives a kill of the host. */
export async function openSandbox({ attachments }: Host, id: string, repository: string) {
  const layout = layoutOf(`${repository}-sandbox`);
  const cwd = join(layout.work, basename(repository));
  const isNew = !existsSync(cwd);
  for (const directory of Object.values(layout)) mkdirSync(directory, { recursive: true });
  const [outer, inner] = duplexPair();
  void serveChannel(inner, workHandlers(layout));
  const channel = new Channel(outer);
  const sandbox: any = { source: { kind: 'folder' }, home: repository };
  const workplace = { id, layout, channel, attachments, cwd, sandbox };
  if (isNew) await seed(workplace);
  return { ...workplace, [Symbol.dispose]: () => channel.close() };
}
