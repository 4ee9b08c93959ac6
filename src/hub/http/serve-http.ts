// In place of oRPC's Node adapter, whose body limit loads all of `fetch` (9 MB), and whose
// server-sent events differ from the documented ones.
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { EventStreamErrorEvent, ORPCError } from '@orpc/client';
import type { StandardHandler } from '@orpc/server/standard';
import { sendStandardResponse, toStandardLazyRequest } from '@standard-server/node';
import { type ErrorJson, toErrorBody } from '../../contract/error-statuses.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { CallContext } from '../auth/caller.ts';
import { decodeBody } from './decode-body.ts';

const KEEP_ALIVE_MS = 5000;
const EMPTY_COMMENT = ': \n\n';

async function readBody(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const assertWithinLimit = (byteCount: number) => {
    if (byteCount <= LIMITS.requestBytes) return;
    response.setHeader('connection', 'close');
    const message = `A request can have at most ${LIMITS.requestBytes / 2 ** 20} MB.`;
    throw new ORPCError('PAYLOAD_TOO_LARGE', { message });
  };
  assertWithinLimit(Number(request.headers['content-length'] ?? 0));
  const chunks: Buffer[] = [];
  let byteCount = 0;
  // Destroying the request would close the socket before the error response is sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    byteCount += (chunk as Buffer).length;
    assertWithinLimit(byteCount);
    chunks.push(chunk as Buffer);
  }
  const text = decodeBody(Buffer.concat(chunks));
  const type = request.headers['content-type'] || 'application/json';
  if (type.startsWith('application/json')) return text ? JSON.parse(text) : undefined;
  return type.startsWith('application/x-www-form-urlencoded') ? new URLSearchParams(text) : text;
}

const formatEvent = (name: string, data: unknown) =>
  `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;

async function sendEvents(
  events: AsyncIterableIterator<unknown>,
  response: ServerResponse,
  signal?: AbortSignal,
) {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(EMPTY_COMMENT);
  using keepAlive = setInterval(() => response.write(EMPTY_COMMENT), KEEP_ALIVE_MS);
  try {
    for await (const event of events) {
      keepAlive.refresh();
      if (!response.write(formatEvent('message', event))) await once(response, 'drain', { signal });
    }
  } catch (error) {
    if (signal?.aborted) return;
    if (!(error instanceof EventStreamErrorEvent)) throw error;
    // The RPC codec wraps the error in `json`, and the REST codec does not.
    const data = error.data as ErrorJson & { json?: ErrorJson };
    response.write(formatEvent('error', toErrorBody(data.json ?? data)));
  }
  response.end();
}

/** Answers `request` through `handler`. Returns false, with nothing sent, if no procedure matches. */
export async function serveHttp(
  handler: StandardHandler<CallContext>,
  request: IncomingMessage,
  response: ServerResponse,
  options: { prefix: `/${string}`; context: CallContext },
): Promise<boolean> {
  const standardRequest = toStandardLazyRequest(request, response);
  standardRequest.resolveBody = () => readBody(request, response);
  const result = await handler.handle(standardRequest, options);
  if (!result.matched) return false;
  const { body } = result.response;
  if (body instanceof Object && Symbol.asyncIterator in body) {
    await sendEvents(body as AsyncIterableIterator<unknown>, response, standardRequest.signal);
  } else await sendStandardResponse(response, result.response);
  return true;
}
