// Plain JavaScript in old syntax: it runs first, on whatever version of Node.js the user has.

export const MIN_NODE_MAJOR = 26;

/** A script for `node -e` that exits with status 1 on an unsupported version. */
export const NODE_VERSION_PROBE = `process.exit(parseInt(process.versions.node) >= ${MIN_NODE_MAJOR} ? 0 : 1)`;

export function exitIfNodeIsUnsupported() {
  if (Number.parseInt(process.versions.node, 10) >= MIN_NODE_MAJOR) return;
  console.error(
    `Ropewalk needs Node.js ${MIN_NODE_MAJOR} or later, but ${process.execPath} is ${process.version}.`,
  );
  process.exit(1);
}
