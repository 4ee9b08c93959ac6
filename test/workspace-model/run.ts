import { execFile, execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'rolldown';
import manifest from '../../package.json' with { type: 'json' };

/** Each batch has a state directory of its own, so that a restart stays quick. */
const BATCH_SIZE = 10;
const NOBODY = 65534;

export interface ModelRun {
  /** A build of Ropewalk, for the programs that a host starts. */
  dist: string;
  seeds: number[];
  workerCount: number;
  /** Keeps the files of a batch that had a violation. */
  keepsFailures?: boolean;
  onBatch?: (result: ModelResult) => void;
}

export interface ModelResult {
  counts: Record<string, number>;
  violations: { seed: string; log: string }[];
}

/** One file each, since a host is started again after every kill. An ordinary user can read them. */
async function bundlePrograms(dist: string, directory: string) {
  for (const name of fs.readdirSync(dist).filter((each) => each.endsWith('.js'))) {
    fs.copyFileSync(join(dist, name), join(directory, name));
  }
  fs.writeFileSync(join(directory, 'package.json'), '{"type": "module"}');
  fs.symlinkSync(join(import.meta.dirname, '../../node_modules'), join(directory, 'node_modules'));
  const define = {
    ROPEWALK_VERSION: '"0.0.0"',
    ROPEWALK_BUILD: '"model"',
    ROPEWALK_SAFETY_MOD: '""',
  };
  for (const name of ['host', 'worker']) {
    await build({
      input: join(import.meta.dirname, `${name}-main.ts`),
      platform: 'node',
      external: Object.keys(manifest.dependencies),
      resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
      transform: { define },
      output: { file: join(directory, `model-${name}.js`), codeSplitting: false },
    });
  }
}

async function runBatch(programs: string, seeds: number[], keepsFailures?: boolean) {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'ropewalk-model-')));
  // Root may write anywhere, so it would never meet a read-only directory.
  const isDemoted = process.getuid() === 0 && seeds[0] % 2 === 1;
  const user = isDemoted ? { uid: NOBODY, gid: NOBODY } : {};
  if (isDemoted) fs.chownSync(home, NOBODY, NOBODY);
  const env = {
    PATH: [dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
    LANG: 'C.UTF-8',
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    ROPEWALK_HOME: join(home, 'state'),
    ROPEWALK_CLAUDE: 'bundled',
    GIT_CONFIG_NOSYSTEM: '1',
    NODE_COMPILE_CACHE: join(home, 'compile-cache'),
    DOCKER_HOST: `unix://${join(home, 'docker')}`,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(home, 'bus')}`,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, 'session-bus')}`,
  };
  const args = [join(programs, 'model-worker.js'), ...seeds.map(String)];
  const options = { cwd: home, env, maxBuffer: 2 ** 28, ...user };
  const { stdout } = await promisify(execFile)(process.execPath, args, options);
  const result: ModelResult = JSON.parse(stdout);
  if (!keepsFailures || result.violations.length === 0) {
    execFileSync('chmod', ['-R', 'u+w', home]);
    await fs.promises.rm(home, { recursive: true, maxRetries: 5 });
  }
  return result;
}

/** Started as root, it runs the odd seeds as the user `nobody`. */
export async function runModel({ dist, seeds, workerCount, keepsFailures, onBatch }: ModelRun) {
  await using programs = await fs.promises.mkdtempDisposable(join(tmpdir(), 'ropewalk-model-'));
  fs.chmodSync(programs.path, 0o755);
  await bundlePrograms(dist, programs.path);
  const getBatch = (seed: number) => `${Math.floor(seed / (2 * BATCH_SIZE))} ${seed % 2}`;
  const batches = Map.groupBy(seeds, getBatch).values();
  const total: ModelResult = { counts: {}, violations: [] };
  const runWorker = async () => {
    for (const batch of batches) {
      const result = await runBatch(programs.path, batch, keepsFailures);
      for (const [name, count] of Object.entries(result.counts)) {
        total.counts[name] = (total.counts[name] ?? 0) + count;
      }
      total.violations.push(...result.violations);
      onBatch?.(result);
    }
  };
  await Promise.all(Array.from({ length: workerCount }, runWorker));
  return total;
}
