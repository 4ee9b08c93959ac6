import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { LIMITS } from '../src/contract/limits.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';

test('errors carry their status, in a response and at the end of an event stream', async () => {
  const world = await startRopewalk();
  const headers = { authorization: `Bearer ${world.token}` };

  // With no content-length, the limit is found only by counting.
  const upload = request(`${world.url}/api/sections`, { method: 'POST', headers });
  upload.write(Buffer.alloc(LIMITS.requestBytes + 1));
  const [response] = await once(upload, 'response');
  expect(response.statusCode).toBe(413);
  expect(await json(response)).toMatchObject({ code: 'PAYLOAD_TOO_LARGE', status: 413 });
  upload.destroy();

  const session = await startSession(world, 'Hello');
  await session.settled();
  const stream = await fetch(`${world.url}/api/sessions/${session.id}/events`, { headers });
  let text = '';
  let removal: Promise<unknown> | undefined;
  for await (const chunk of stream.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes('"snapshot"')) removal ??= world.api.sessions.remove({ id: session.id });
  }
  await removal;
  expect(text).toMatch(/^: \n\nevent: message\ndata: \{"position":/);
  const [, errorJson] = /\n\nevent: error\ndata: (.*)\n\n$/.exec(text);
  expect(JSON.parse(errorJson)).toMatchObject({ code: 'NOT_FOUND', status: 404 });
});
