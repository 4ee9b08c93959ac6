import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Each run tests a build of its own, so that it disturbs neither another run nor `dist`. */
export default function buildOnce() {
  const root = join(import.meta.dirname, '../..');
  const dist = join(root, 'test-results', `build-${process.pid}`);
  execFileSync(process.execPath, ['scripts/build.ts', dist], {
    cwd: root,
    env: { ...process.env, NODE_ENV: 'production' },
    stdio: 'inherit',
  });
  const scratch = mkdtempSync(join(tmpdir(), 'ropewalk-run-'));
  process.env.ROPEWALK_TEST_DIST = dist;
  process.env.ROPEWALK_TEST_SCRATCH = scratch;
  return () => {
    for (const folder of [dist, scratch])
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
}
