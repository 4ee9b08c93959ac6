// What the Containerfile would give, from this machine's files, since no registry may be in reach.
import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLUSTER, importImage, run } from './cluster.ts';

export const TEST_IMAGE = 'localhost/ropewalk-sandbox:test';

const MODULES = realpathSync(join(import.meta.dirname, '../../node_modules'));
const PLATFORM = `linux-${process.arch}`;
const PROGRAMS = `sh bash git tar gzip dd cat chmod cp date env find grep head id ln ls mkdir mv ps
  rm sed setsid sleep sort tail touch tr uname wc`.split(/\s+/);

export function importSandboxImage() {
  const root = join(CLUSTER, 'root');
  const programs = PROGRAMS.map((name) => `/usr/bin/${name}`);
  const claude = `${MODULES}/@anthropic-ai/claude-agent-sdk-${PLATFORM}/claude`;
  const pty = `${MODULES}/@lydell/node-pty-${PLATFORM}/prebuilds/${PLATFORM}/pty.node`;
  const linked = [...programs, process.execPath, claude, pty].map((file) => run(['ldd', file]));
  const libraries = new Set(linked.join('').match(/\/\S+/g));
  const copy = (from: string[], to: string) => run(['cp', '-RL', ...from, join(root, to)]);

  run(`mkdir -p ${root}/opt/ropewalk/node_modules ${root}/etc ${root}/usr/bin`);
  run(`ln -s usr/bin ${root}/bin`);
  copy(['--parents', ...libraries], '.');
  copy([...programs, process.execPath], 'usr/bin');
  copy([claude], 'opt/ropewalk');
  copy([join(MODULES, '@lydell')], 'opt/ropewalk/node_modules');
  run(['tee', `${root}/etc/passwd`], 'node:x:1000:1000::/home/node:/bin/bash\n');

  const layer = join(CLUSTER, 'sandbox.tar');
  run(`tar -cf ${layer} -C ${root} .`);
  importImage(TEST_IMAGE, layer, { Env: ['PATH=/usr/bin'] });
  for (const path of [root, layer]) rmSync(path, { recursive: true });
}
