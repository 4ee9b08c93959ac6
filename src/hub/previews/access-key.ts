// Keeps other local users out of a preview. The key arrives once in the URL, then as a cookie.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { PREVIEW_KEY_PARAMETER } from '../../contract/wire.ts';
import { setPreviewKey } from '../../core/preview-key.ts';
import { isSameSecret } from '../../node/identity.ts';

/** Cookies ignore ports, so each preview needs a name of its own. */
const getCookieName = ({ socket }: IncomingMessage) => `ropewalk-preview-${socket.localPort}`;

function parseUrl({ headers, url }: IncomingMessage): URL | null {
  return URL.parse(`http://${headers.host}${url}`);
}

export function hasAccessKey(request: IncomingMessage, key: string): boolean {
  const cookies = request.headers.cookie?.split(/;\s*/) ?? [];
  return (
    cookies.some((cookie) => isSameSecret(cookie, `${getCookieName(request)}=${key}`)) ||
    isSameSecret(parseUrl(request)?.searchParams.get(PREVIEW_KEY_PARAMETER), key)
  );
}

/** Redirects a navigation that has the key in its URL to one without. Returns whether it did. */
export function moveKeyToCookie(
  request: IncomingMessage,
  response: ServerResponse,
  key: string,
): boolean {
  const url = parseUrl(request);
  const isNavigation = request.headers['sec-fetch-mode'] === 'navigate';
  if (!isNavigation || !url?.searchParams.has(PREVIEW_KEY_PARAMETER)) return false;
  const cookie = `${getCookieName(request)}=${key}; Path=/; HttpOnly; SameSite=Lax`;
  response.writeHead(302, { location: setPreviewKey(url.href, null), 'set-cookie': cookie }).end();
  return true;
}
