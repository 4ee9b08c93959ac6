// Installs the dependencies unless they are current. Plain JavaScript: it runs before they exist.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { exitIfNodeIsUnsupported } from '../src/node/node-version.js';

exitIfNodeIsUnsupported();

const root = join(import.meta.dirname, '..');

/**
 * @param {string} name
 * @returns {Record<string, {version?: string, optional?: boolean}>}
 */
function packagesIn(name) {
  const path = join(root, name);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

const wanted = Object.entries(packagesIn('package-lock.json'));
const installed = packagesIn('node_modules/.package-lock.json');
const isCurrent = wanted.every(
  ([path, { version, optional }]) =>
    path === '' || optional || installed[path]?.version === version,
);

if (!isCurrent) {
  console.error('Installing the dependencies, which takes a minute or two the first time…');
  // The flags undo what a global install from git passes down, which would leave out the tools.
  const flags = '--ignore-scripts --include=dev --global=false --location=project --no-dry-run';
  execSync(`npm ci ${flags} --prefix .`, {
    cwd: root,
    stdio: ['ignore', process.stderr, 'inherit'],
  });
}
