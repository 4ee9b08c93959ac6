import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import WebSocket from 'ws';
import { connect } from '../../src/client/connection.ts';
import type { Api } from '../../src/contract/index.ts';
import { type Script, startScriptedModel } from '../model/server.ts';
import { ownPort } from './ports.ts';

export interface WorldOptions {
  script?: Script;
  /** Added to the environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** The built CLI to run; by default this test run's. */
  cli?: string;
}

export type World = Awaited<ReturnType<typeof createWorld>>;

function scratchEnvironment(root: string, modelUrl: string) {
  const home = join(root, 'home');
  return {
    PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    HOME: home,
    TMPDIR: join(root, 'tmp'),
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ROPEWALK_HOME: join(root, 'state'),
    ROPEWALK_DESKTOP_DIR: join(home, 'desktop-app'),
    ROPEWALK_CLAUDE: 'bundled',
    // Nothing listens at these, so no world reaches this machine's logind, or Telegram.
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(root, 'bus')}`,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(root, 'session-bus')}`,
    ROPEWALK_TELEGRAM_API: 'http://127.0.0.1:0',
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'scripted-model-key',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_GATEWAY_HINT_HEADERS: '1',
  };
}

/**
 * A throw-away machine: its own home, project folder and scripted model, and an environment built
 * from scratch. Tests, the demo and the benchmarks all run Ropewalk in one.
 */
export async function createWorld(options: WorldOptions = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'ropewalk-')));
  const model = await startScriptedModel(options.script ?? (({ prompt }) => `Echo: ${prompt}`));
  const env = { ...scratchEnvironment(root, model.url), ...options.env };
  const project = join(env.HOME, 'project');
  for (const folder of [project, env.TMPDIR, env.CLAUDE_CONFIG_DIR]) {
    mkdirSync(folder, { recursive: true });
  }
  const dist = process.env.ROPEWALK_TEST_DIST ?? join(import.meta.dirname, '../../dist');
  let connection: ReturnType<typeof connect> | undefined;
  let lastHub: ChildProcess | undefined;

  const world = {
    root,
    project,
    env,
    model,
    cliPath: options.cli ?? join(dist, 'cli.js'),
    /** Set by `startHub`. `api` reconnects by itself when the hub comes back. */
    url: '',
    token: '',
    api: undefined as unknown as Api,

    /** Writes a file, relative to the project, and returns its path. */
    write(path: string, content: string | Buffer | object) {
      const file = path.startsWith('/') ? path : join(project, path);
      mkdirSync(dirname(file), { recursive: true });
      const isText = typeof content === 'string' || Buffer.isBuffer(content);
      writeFileSync(file, isText ? content : JSON.stringify(content, null, 2));
      return file;
    },

    read: (path: string) => readFileSync(path.startsWith('/') ? path : join(project, path), 'utf8'),

    /** Runs git, by default in the project, with a made-up author. */
    git(args: string[], cwd = project) {
      const author = ['-c', 'user.name=Ropewalk test', '-c', 'user.email=test@example.com'];
      return execFileSync('git', [...author, ...args], { cwd, env, stdio: 'pipe' }).toString();
    },

    /** Makes a folder a repository, with all that it holds in a first commit. */
    commitAll(cwd = project) {
      world.git(['init', '--quiet', '--initial-branch', 'main'], cwd);
      world.git(['add', '.'], cwd);
      world.git(['commit', '--quiet', '--allow-empty', '--message', 'Start'], cwd);
    },

    /** Runs `ropewalk` in the project folder. */
    run(args: string[], extra: { input?: string | Buffer; env?: object } = {}) {
      return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
        const child = execFile(
          process.execPath,
          [world.cliPath, ...args],
          { cwd: project, env: { ...env, ...extra.env }, maxBuffer: 2 ** 30 },
          (_, stdout, stderr) => resolve({ code: child.exitCode ?? -1, stdout, stderr }),
        );
        child.stdin?.end(extra.input);
      });
    },

    /** Runs `ropewalk --json`, which must succeed. */
    async json(...args: string[]) {
      const { code, stdout, stderr } = await world.run(['--json', ...args]);
      if (code !== 0) throw new Error(`ropewalk ${args.join(' ')} exited ${code}: ${stderr}`);
      return JSON.parse(stdout);
    },

    /** Runs `ropewalk serve`. Started again, it listens on the same port. */
    async startHub() {
      const port = world.url ? '0' : String(await ownPort());
      const hub = spawn(process.execPath, [world.cliPath, 'serve', '--port', port, '--no-open'], {
        cwd: project,
        env,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      lastHub = hub;
      for await (const line of createInterface(hub.stdout)) {
        const [, url, token] = /(http:\/\/[^/\s]+)\/#token=([\w-]+)/.exec(line) ?? [];
        if (!url) continue;
        if (url !== world.url) {
          connection?.close();
          connection = connect({ url, token, WebSocket: WebSocket as any });
        }
        Object.assign(world, { url, token, api: connection?.api });
        return hub;
      }
      throw new Error('The hub ended before it was ready');
    },

    /** The same as `ropewalk shutdown`, without starting a program for it. */
    async stopHub() {
      const wasRunning = lastHub?.kill();
      if (wasRunning) await once(lastHub, 'exit');
      return wasRunning;
    },

    async killHub() {
      const { pid } = await world.api.hub.status();
      const probe = new WebSocket(`${world.url}/ws`, ['ropewalk', `token.${world.token}`]);
      await once(probe, 'open');
      process.kill(pid, 'SIGKILL');
      await once(probe, 'close');
    },

    /** The link that signs in, and opens a session if one is given. */
    signInUrl: (sessionId?: string) =>
      `${world.url}/${sessionId ? `s/${sessionId}` : ''}#token=${world.token}`,

    async dispose() {
      connection?.close();
      const wasRunning = await world.stopHub();
      const hasHost = existsSync(join(env.ROPEWALK_HOME, 'private/host.json'));
      if (!wasRunning || hasHost) await world.run(['shutdown']);
      model.close();
      // Unlike rmSync, this lists a folder anew when a program that is ending has written to it.
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  return world;
}
