import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { findClaude } from '../../src/host/claude/executable.ts';
import { isAnswering } from '../../src/host/previews/ports.ts';
import { ownPort } from '../../test/rig/ports.ts';
import type { World } from '../../test/rig/world.ts';
import { PATIENCE_MS } from '../rig.ts';
import { PROGRAM, peerNode } from './cloudcli-install.ts';

const HOST = '127.0.0.1';

/** CloudCLI's process, in the world's home and with its model. */
export async function cloudCliServer(world: World) {
  const [node, port] = [peerNode(), await ownPort()];
  const url = `http://${HOST}:${port}`;
  const env = {
    ...world.env,
    // It binds every address otherwise.
    HOST,
    SERVER_PORT: String(port),
    CLAUDE_CLI_PATH: (await findClaude(world.env, world.env.HOME)).path,
    WORKSPACES_ROOT: world.env.HOME,
    // Its look for updates, and any other request, ends at the scripted model.
    npm_config_registry: world.model.url,
    NODE_USE_ENV_PROXY: '1',
    HTTP_PROXY: world.model.url,
    HTTPS_PROXY: world.model.url,
    NO_PROXY: `${HOST},localhost`,
  };
  let child: ReturnType<typeof spawn> | undefined;
  const isRunning = () => child?.exitCode === null && child.signalCode === null;

  async function post(path: string, body: object, headers = {}) {
    const response = await fetch(`${url}/api/${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    return response.json();
  }

  return {
    url,
    pid: () => child.pid,

    async start() {
      child = spawn(node, [PROGRAM], { cwd: world.project, env, stdio: 'ignore' });
      const deadline = AbortSignal.timeout(PATIENCE_MS);
      while (!(await isAnswering({ port, hosts: [HOST] }))) {
        if (!isRunning()) throw new Error('CloudCLI ended before it listened');
        deadline.throwIfAborted();
        await sleep(10);
      }
    },

    /** Makes its one account, and returns the token. */
    async register(): Promise<string> {
      const { token } = await post('auth/register', { username: 'bench', password: 'bench-only' });
      await post('user/complete-onboarding', {}, { authorization: `Bearer ${token}` });
      return token;
    },

    async stop() {
      if (!isRunning()) return;
      // A server that hangs heeds no other signal.
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
  };
}
