// The local host: a detached process on a private socket, so that work goes on without a hub.
import '../node/platform/safe-program-search.ts';
import { Damaged } from '../node/database.ts';
import { refillReserve } from '../node/disk.ts';
import { startFailure } from '../node/state-database.ts';
import '../node/small-heap.ts';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { messageOf } from '../core/format.ts';
import type { HostAddress } from '../node/addresses.ts';
import { VERSION } from '../node/build.ts';
import { reportStart } from '../node/detached.ts';
import { errorCode, replaceFile } from '../node/files.ts';
import { newSecret } from '../node/identity.ts';
import { tryLock } from '../node/lock.ts';
import { log, logFailure } from '../node/log.ts';
import { makeStateFolder, paths } from '../node/paths.ts';
import { readCredential } from './claude/account.ts';
import { runChecks } from './claude/doctor.ts';
import { Host } from './host.ts';
import { streamServer } from './serve-stream.ts';

/** The shortest limit among the systems, with room to spare. */
const MAX_SOCKET_PATH_BYTES = 100;
/** Long enough for a host that is on its way out. */
const LOCK_WAIT_MS = 3000;

function socketPath(): string {
  if (process.platform === 'win32')
    return `\\\\.\\pipe\\ropewalk-${randomBytes(12).toString('hex')}`;
  if (Buffer.byteLength(paths.hostSocket) > MAX_SOCKET_PATH_BYTES) {
    const path = join(mkdtempSync('/tmp/ropewalk-host-'), 'host.sock');
    process.once('exit', () => rmSync(dirname(path), { recursive: true, force: true }));
    return path;
  }
  rmSync(paths.hostSocket, { force: true });
  return paths.hostSocket;
}

async function serve(): Promise<void> {
  process.title = 'ropewalk host';
  if (!tryLock(paths.hostLock, LOCK_WAIT_MS)) {
    throw new Error(
      `Another host is running. If ${paths.hostAddress} is damaged, end the process "ropewalk host".`,
    );
  }
  // One session's fault must not end the work of all the others.
  process.on('uncaughtException', logFailure('The host'));
  // At each launch the SDK warns that it will not ask about Ropewalk's tools. The hub does.
  process.removeAllListeners('warning').on('warning', (warning) => {
    if (errorCode(warning) !== 'CLAUDE_SDK_CAN_USE_TOOL_SHADOWED') log(warning);
  });

  const host = new Host(() => {
    rmSync(paths.hostAddress, { force: true });
    process.exit(0);
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void host.shutDown());
  await host.start();

  const address: HostAddress = {
    pid: process.pid,
    socket: socketPath(),
    secret: newSecret(),
  };
  const serveStream = streamServer(host, address.secret, { dials: true });
  const server = createServer((stream) => void serveStream(stream));
  await once(server.listen(address.socket), 'listening');
  replaceFile(paths.hostAddress, JSON.stringify(address));
  log(`Host ${VERSION} started`);
  refillReserve().catch(logFailure('Keeping room back'));
}

makeStateFolder();
if (process.argv[2] === 'doctor') {
  process.stdout.write(JSON.stringify(await runChecks(readCredential(paths.hostDatabase))));
} else {
  try {
    await serve();
    await reportStart({});
  } catch (error) {
    log('The host could not start:', error);
    const cause = startFailure(error, paths.hostDatabase);
    const refusal = cause instanceof Damaged ? 'damaged' : undefined;
    await reportStart({ error: messageOf(cause), refusal });
    process.exit(1);
  }
}
