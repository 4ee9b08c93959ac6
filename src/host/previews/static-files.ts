import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isAbsolute, join, relative } from 'node:path';
import { unescape as decode } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import { lookup } from 'mrmime';
import { type LiveReload, RELOAD_PATH } from './live-reload.ts';

/** This covers `..` too. */
const hasDotName = (path: string) => path.split(/[\\/]/).some((name) => name.startsWith('.'));

/** Nothing for a dotfile, or for what lies outside the folder once links are followed. */
async function servable(folder: string, path: string) {
  try {
    const real = await realpath(join(folder, path));
    const root = await realpath(folder);
    const inside = relative(root, real);
    if (hasDotName(path) || hasDotName(inside) || isAbsolute(inside)) return undefined;
    return { root, real, stats: await stat(real) };
  } catch {
    return undefined;
  }
}

export async function sendStatic(
  folder: string,
  reload: LiveReload,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return void response.writeHead(405, { 'content-type': 'text/plain' }).end('Only GET.');
  }
  const { pathname, search, searchParams } = new URL(`http://localhost${request.url}`);
  if (pathname === RELOAD_PATH)
    return reload.subscribe(response, Number(searchParams.get('version')));

  const script = request.headers['sec-fetch-mode'] === 'navigate' ? reload.createScript() : '';
  const path = decode(pathname.endsWith('/') ? `${pathname}index.html` : pathname);
  const found = await servable(folder, path);
  if (found?.stats.isDirectory()) {
    const location = `./${pathname.split('/').at(-1)}/${search}`;
    return void response.writeHead(302, { location }).end();
  }
  if (!found?.stats.isFile()) {
    // With the script, since a build that empties its output directory soon writes the page again.
    return void response
      .writeHead(404, { 'content-type': 'text/html', 'cache-control': 'no-store' })
      .end(`There is no such file.${script}`);
  }

  const type = lookup(path) ?? 'application/octet-stream';
  response.writeHead(200, {
    'content-type': type.startsWith('text/') ? `${type}; charset=utf-8` : type,
    'cache-control': 'no-store',
    // Or any site could include the folder's scripts and images.
    'cross-origin-resource-policy': 'same-site',
  });
  reload.recordServedFile(found.root, found.real);
  await pipeline(createReadStream(found.real), response, { end: false });
  response.end(type === 'text/html' ? script : '');
}
