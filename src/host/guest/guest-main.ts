// Runs inside a sandbox. Its standard input and output are its only link to the outside.
import '../../node/small-heap.ts';
import { mkdirSync } from 'node:fs';
import { serveChannel } from '../../node/channel.ts';
import { joinStreams } from '../../node/duplex.ts';
import { logFailure } from '../../node/log.ts';
import { layoutOf } from '../sandbox/layout.ts';
import { fileHandlers } from './file-handlers.ts';
import { InnerHost } from './inner-host.ts';
import { processHandlers } from './process-handlers.ts';
import { proxyHandlers } from './proxy-handlers.ts';
import { transcriptHandlers } from './transcript-handlers.ts';
import { workHandlers } from './work-handlers.ts';

const root = process.env.ROPEWALK_SANDBOX;
if (!root) throw new Error('This program runs only in a sandbox.');
process.title = 'ropewalk guest';
process.on('uncaughtException', logFailure('The guest'));

const layout = layoutOf(root);
for (const folder of Object.values(layout)) mkdirSync(folder, { recursive: true });

const inner = new InnerHost();
await serveChannel(joinStreams(process.stdin, process.stdout), {
  ...proxyHandlers(),
  ...fileHandlers,
  ...workHandlers(layout),
  ...transcriptHandlers(),
  ...processHandlers(inner),
  ...inner.handlers,
});
await inner.stop();
process.exit(0);
