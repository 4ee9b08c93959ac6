import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type Reply, replyEvents, TOKENS_PER_REPLY, wholeMessage } from './reply.ts';
import { type ModelRequest, readRequest } from './request.ts';
import { met } from './verdicts.ts';

/** `hungUp` aborts once the response is over, whichever side ended it. */
export type Script = (request: ModelRequest, hungUp?: AbortSignal) => Reply | Promise<Reply>;

function sideReply(request: ModelRequest): Reply | undefined {
  if (request.kind === 'compaction') return '<summary>The conversation so far.</summary>';
  if (request.kind === 'auxiliary') return 'ok';
  if (request.kind !== 'title') return undefined;
  const subject = /<session>\s*([^<]*)/.exec(request.prompt)?.[1] ?? request.prompt;
  const words = subject.trim().split(/\s+/).slice(0, 5).join(' ');
  return JSON.stringify({ title: `About: ${words}`.slice(0, 60) });
}

/** A Messages API on loopback whose answers come from `script`. */
export async function startScriptedModel(script: Script) {
  const arrivals = new EventEmitter().setMaxListeners(0);

  const server = createServer({ noDelay: true }, async (incoming, response) => {
    const json = (status: number, value: unknown, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(value));
    const raw = await text(incoming).catch(() => '');
    const path = incoming.url?.split('?')[0];
    if (path === '/v1/messages/count_tokens') {
      return json(200, { input_tokens: TOKENS_PER_REPLY.input });
    }
    if (path !== '/v1/messages' || !raw) return json(404, {});

    const request = readRequest(raw, incoming.headers['x-claude-code-request-class'] as string);
    request.usesApiKey = Boolean(incoming.headers['x-api-key']);
    const side = request.kind === 'verdict' ? await model.judge(request) : sideReply(request);
    if (side === undefined) {
      model.requests.push(request);
      arrivals.emit('request');
    }
    const over = new AbortController();
    response.once('close', () => over.abort());
    const reply = side ?? (await model.script(request, over.signal));
    if (typeof reply === 'object' && 'status' in reply) {
      const { status, headers, ...error } = reply;
      return json(status, { type: 'error', error }, headers);
    }
    model.replyCount++;
    const blocks = typeof reply === 'string' ? [{ text: reply }] : reply;
    if (!request.body.stream) return json(200, await wholeMessage(blocks, request.model));

    response.writeHead(200, { 'content-type': 'text/event-stream', ...model.headers });
    for await (const event of replyEvents(blocks, request.model, model.usage)) {
      if (response.destroyed) break;
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    return response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Replace it at any time. */
    script,
    /** Answers for the evaluator of goals, which by default finds each one met. */
    judge: (() => met('The conversation shows it.')) as Script,
    /** Laid over each streamed reply's usage, and its response's headers. */
    usage: {},
    headers: {},
    /** Replies to every kind of request, errors excluded. */
    replyCount: 0,
    /** The conversation's requests; titles and other side requests are left out. */
    requests: [] as ModelRequest[],
    /** The first request, past or future, that matches. */
    async asked(matches: (request: ModelRequest) => boolean) {
      while (!model.requests.some(matches)) await once(arrivals, 'request');
      return model.requests.find(matches) as ModelRequest;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return model;
}
