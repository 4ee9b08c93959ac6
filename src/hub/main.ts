import '../node/platform/safe-program-search.ts';
import { startFailure } from '../node/state-database.ts';
import '../node/small-heap.ts';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { HubAddress } from '../node/addresses.ts';
import { BUILD, VERSION } from '../node/build.ts';
import { replaceFile } from '../node/files.ts';
import { tryLock } from '../node/lock.ts';
import { log, logFailure } from '../node/log.ts';
import { makeStateFolder, paths } from '../node/paths.ts';
import { listen } from './http/listen.ts';
import { localLauncher } from './machines/local-launcher.ts';
import { HubStore } from './store.ts';

/** Long enough for a hub that is on its way out. */
const LOCK_WAIT_MS = 1000;

async function start(port: number | undefined): Promise<void> {
  makeStateFolder();
  if (!tryLock(paths.hubLock, LOCK_WAIT_MS)) {
    throw new Error(`Ropewalk is running already for ${paths.home}. Try \`ropewalk url\`.`);
  }
  const store = new HubStore();
  const server = createServer();
  const listening = await listen(server, port, store.lastPort);
  store.rememberPort(listening);

  // The rest loads while the host starts. It is in the same bundle, so no request can come in between.
  const launcher = localLauncher();
  const { Hub } = await import('./hub.ts');
  const { hubServer } = await import('./http/server.ts');
  const hub = new Hub(store, `http://127.0.0.1:${listening}`, launcher, () => {
    rmSync(paths.hubAddress, { force: true });
    log('Hub stopped');
    process.exit(0);
  });
  hub.access.serve = hubServer(hub);
  hub.access.serve(server);

  process.on('uncaughtException', logFailure('The hub'));
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void hub.stop(false));
  hub.families.start();
  hub.hosts.start();
  hub.outbox.start();
  hub.libraries.start();
  const address: HubAddress = { pid: process.pid, url: hub.url, build: BUILD };
  replaceFile(paths.hubAddress, JSON.stringify(address));
  log(`Hub ${VERSION} listening at ${hub.url}`);
  await Promise.all([hub.hosts.local.client(), hub.access.start()]);
}

/** Runs the hub in this process. Resolves once it and its local host are ready. */
export async function serve(port: number | undefined): Promise<void> {
  await start(port).catch((error: unknown) => {
    throw startFailure(error, paths.hubDatabase);
  });
}
