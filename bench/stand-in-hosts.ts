// Hundreds of real hosts do not fit one machine. These speak the real protocol from the real
// session list, all in this process, and `cat` over loopback takes the place of each ssh.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { os } from '@orpc/server';
import { DONE } from '../src/contract/fields.ts';
import type { Session } from '../src/contract/sessions.ts';
import { MARK } from '../src/contract/ssh-setup.ts';
import { LineSocket } from '../src/node/line-socket.ts';
import { SessionList } from '../src/node/session-list.ts';
import { serveRouter } from '../test/rig/serve-router.ts';
import { giveSsh } from '../test/rig/sshd.ts';
import type { World } from '../test/rig/world.ts';

function createRouter(model: Session, sessions: number) {
  const list = new SessionList();
  for (let n = 0; n < sessions; n++) {
    const id = randomUUID();
    const title = `Mend the failing test in module ${id.slice(0, 8)}`;
    list.put({ ...model, id, claudeSessionId: id, title, lastActivityAt: Date.now() - n * 60_000 });
  }
  list.history = { listed: true, indexed: 1 };
  const done = os.handler(() => DONE);
  return {
    control: { configure: done, retire: done },
    sessions: { watch: os.handler(({ signal }) => list.watch(signal)) },
  };
}

/** Reads the machine's name and the hub's script, and answers as an installed machine does. */
async function getPastSetUp(stream: Socket): Promise<string> {
  let heard = '';
  const hear = (chunk: Buffer) => (heard += chunk.toString());
  stream.on('data', hear);
  while (!heard.endsWith('exit 1\n}\n')) await once(stream, 'data');
  stream.off('data', hear);
  const name = heard.slice(0, heard.indexOf('\n'));
  stream.write(`${MARK}${JSON.stringify({ type: 'ready', secret: name, identity: '' })}\n`);
  return name;
}

/** The world's ssh then leads to these for each machine named `stand-in-…`. */
export async function startStandIns(world: World, model: Session, sessionsEach: number) {
  const routers = new Map<string, ReturnType<typeof createRouter>>();
  const streams: Socket[] = [];
  async function serve(stream: Socket) {
    streams.push(stream);
    const name = await getPastSetUp(stream);
    const router = routers.get(name) ?? createRouter(model, sessionsEach);
    routers.set(name, router);
    const socket = new LineSocket(stream);
    await socket.readHello();
    serveRouter(router, socket);
    await socket.send(JSON.stringify({ ropewalk: 'hello', identity: '', pid: process.pid }));
  }
  const server = createServer({ noDelay: true }, (stream) => void serve(stream));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const file = giveSsh(world);
  const script = `#!/bin/bash
name=\${@: -2:1}
[[ $name == stand-in-* ]] || exec /usr/bin/ssh -F ${file('config')} "$@"
exec 3<>/dev/tcp/127.0.0.1/${(server.address() as any).port}
echo "$name" >&3
cat <&3 &
exec cat >&3
`;
  chmodSync(world.write(file('bin/ssh'), script), 0o755);
  return {
    address: (n: number) => `ssh://stand-in-${n}`,
    [Symbol.dispose]() {
      server.close();
      for (const stream of streams) stream.destroy();
    },
  };
}
