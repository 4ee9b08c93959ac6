// CloudCLI is AGPL. It is only ever run, from a folder outside this repository.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { options } from '../options.ts';

const PACKAGE = '@cloudcli-ai/cloudcli@1.37.3';
const OLDEST_NODE = 24;

export const PROGRAM = join(options.peerDir, 'node_modules/.bin/cloudcli');

/** The path of the Node.js that runs it. */
export function peerNode(): string {
  const question = ['-p', 'JSON.stringify([process.execPath, process.versions.node])'];
  const { stdout } = spawnSync(options.peerNode, question, { encoding: 'utf8' });
  const [path, version] = stdout ? JSON.parse(stdout) : [];
  if (Number.parseInt(version, 10) >= OLDEST_NODE) return path;
  const found = version ? `is ${version}` : 'does not run';
  throw new Error(
    `CloudCLI needs Node ${OLDEST_NODE} or later, and ${options.peerNode} ${found}. ` +
      'Name one with --peer-node or PEER_NODE.',
  );
}

/** Does nothing that an earlier run has done. */
export function installPeer(): void {
  const { peerDir: cwd } = options;
  const fromRoot = relative(join(import.meta.dirname, '../..'), cwd);
  if (!fromRoot.startsWith('..') && !isAbsolute(fromRoot)) {
    throw new Error(`--peer-dir must be outside the repository, and ${cwd} is inside`);
  }
  const node = peerNode();
  const env = { ...process.env, PATH: [dirname(node), process.env.PATH].join(delimiter) };
  function npm(args: string[], more = {}) {
    console.error(`npm ${args.join(' ')}, in ${cwd}`);
    execFileSync('npm', [...args, '--prefix', cwd], {
      cwd,
      env: { ...env, ...more },
      stdio: [0, 2, 2],
    });
  }
  mkdirSync(cwd, { recursive: true });
  if (!existsSync(PROGRAM))
    npm(['install', '--ignore-scripts', '--no-audit', '--no-fund', PACKAGE]);
  const opensDatabase = ['-e', 'require("better-sqlite3")(":memory:")'];
  if (spawnSync(node, opensDatabase, { cwd }).status === 0) return;
  // Against that Node's own headers, so that nothing is downloaded.
  const build = {
    npm_config_nodedir: dirname(dirname(node)),
    npm_config_build_from_source: 'true',
  };
  npm(['rebuild', 'better-sqlite3'], build);
}
