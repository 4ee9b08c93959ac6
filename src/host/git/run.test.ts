import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git } from './run.ts';

test('a missing working directory and a missing git get different errors', async () => {
  const missing = join(import.meta.dirname, 'missing');
  await expect(git(['version'], { cwd: missing })).rejects.toThrow(`${missing} does not exist`);
  await expect(git(['version'], { cwd: '.', env: { PATH: missing } })).rejects.toThrow(
    'not installed',
  );
});
