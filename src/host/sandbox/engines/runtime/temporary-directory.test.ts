import { mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createLinkedDirectory, findLinkedDirectory } from './temporary-directory.ts';

test("a Mac sandbox's TMPDIR is short and private, and is not reused once it is replaced", async () => {
  const sandboxDirectory = mkdtempSync(join(tmpdir(), 'long-'.repeat(20)));
  const paths = [sandboxDirectory];
  onTestFinished(() => {
    for (const path of paths) rmSync(path, { recursive: true });
  });
  const firstPath = await createLinkedDirectory(sandboxDirectory);
  paths.push(firstPath);
  expect(firstPath.length).toBeLessThanOrEqual(32);
  expect(statSync(firstPath).mode & 0o777).toBe(0o700);
  expect(await createLinkedDirectory(sandboxDirectory)).toBe(firstPath);

  rmSync(firstPath, { recursive: true });
  symlinkSync(sandboxDirectory, firstPath);
  expect(await findLinkedDirectory(sandboxDirectory)).toBeUndefined();
  paths.unshift(await createLinkedDirectory(sandboxDirectory));
  expect(paths[0]).not.toBe(firstPath);
});
