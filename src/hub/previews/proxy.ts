import { request as ask, createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { messageOf } from '../../core/format.ts';
import { hasAccessKey, moveKeyToCookie } from './access-key.ts';
import { previewHeaders, refusal } from './headers.ts';
import { REPORTER_PATH, REPORTER_SOURCE, REPORTER_TAG } from './reporter.ts';
import { tunnelAgent } from './tunnel.ts';

export interface Target {
  /** The server's port on its own machine. */
  port: number | null;
  /** If set, each request must carry it. */
  accessKey: string | undefined;
  connect(): Promise<Duplex>;
}

const KEY_REQUIRED = 'Open this preview from Ropewalk, or with the URL from `ropewalk dev ls`.';

function findDenial(request: IncomingMessage, { accessKey }: Target): string | undefined {
  const isAuthorized = accessKey === undefined || hasAccessKey(request, accessKey);
  return refusal(request.headers) ?? (isAuthorized ? undefined : KEY_REQUIRED);
}

/** Either side's end shows on the other, and nobody else needs to know. */
const ignore = () => {};

function say(response: ServerResponse, status: number, text: string, type = 'text/plain'): void {
  const headers = { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' };
  response.writeHead(status, headers).end(text);
}

async function* withReporter(page: AsyncIterable<Buffer>) {
  yield* page;
  yield REPORTER_TAG;
}

function relay(answer: IncomingMessage, response: ServerResponse, target: Target): void {
  const asked = response.req.headers;
  const headers = previewHeaders(answer.headers, target.port, asked.host);
  const isFramedPage =
    asked['sec-fetch-dest'] === 'iframe' &&
    answer.headers['content-type']?.startsWith('text/html') &&
    !answer.headers['content-encoding'];
  if (isFramedPage) {
    delete headers['content-length'];
    headers['cache-control'] = 'no-store';
  }
  response.writeHead(answer.statusCode ?? 502, headers);
  // A stream of events may send nothing more for long.
  if (!headers['content-length']) response.flushHeaders();
  if (isFramedPage) pipeline(answer, withReporter, response, ignore);
  else pipeline(answer, response, ignore);
}

async function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, target: Target) {
  socket.on('error', ignore);
  const refuse = (status: string) => socket.end(`HTTP/1.1 ${status}\r\nconnection: close\r\n\r\n`);
  if (findDenial(request, target)) return void refuse('403 Forbidden');
  const tunnel = await target.connect().catch(ignore);
  if (!tunnel) return void refuse('502 Bad Gateway');
  const headers = request.rawHeaders.map((text, index) =>
    index % 2 ? `${text}\r\n` : `${text}: `,
  );
  tunnel.write(`${request.method} ${request.url} HTTP/1.1\r\n${headers.join('')}\r\n`, 'latin1');
  if (head.length > 0) tunnel.write(head);
  pipeline(socket, tunnel, socket, ignore);
}

/**
 * An HTTP server that stands for one dev server and serves nothing of Ropewalk's API. `Host` and
 * `Origin` go on unchanged, so the app makes its links and its CSRF checks for the preview's origin.
 */
export function previewServer(target: Target) {
  const agent = tunnelAgent(() => target.connect());

  function forward(request: IncomingMessage, response: ServerResponse): void {
    const { connection: _, ...headers } = request.headers;
    if (headers['sec-fetch-dest'] === 'iframe') {
      // The page must come whole and as text, to take the reporter.
      headers['accept-encoding'] = 'identity';
      delete headers['if-none-match'];
      delete headers['if-modified-since'];
    }
    const isRepeatable = request.method === 'GET' || request.method === 'HEAD';
    const asking = ask({ agent, method: request.method, path: request.url, headers });
    asking.on('response', (answer) => relay(answer, response, target));
    asking.on('error', (error) => {
      if (response.headersSent || response.destroyed) response.destroy();
      // The server closed an idle connection just as it was used again.
      else if (asking.reusedSocket && isRepeatable) forward(request, response);
      else say(response, 502, `The preview is not available. ${messageOf(error)}`);
    });
    response.once('close', () => response.writableFinished || asking.destroy());
    request.pipe(asking);
  }

  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const denial = findDenial(request, target);
    if (denial) return say(response, 403, denial);
    if (target.accessKey && moveKeyToCookie(request, response, target.accessKey)) return;
    if (request.url === REPORTER_PATH) say(response, 200, REPORTER_SOURCE, 'text/javascript');
    else forward(request, response);
  });
  server.on('upgrade', (request, socket, head) => void upgrade(request, socket, head, target));
  return server.on('close', () => agent.destroy());
}
