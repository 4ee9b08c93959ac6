// The floor for streaming: a page with no framework and no Markdown, which only appends text.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import type { Change } from '../src/contract/conversation.ts';
import type { Bench } from './rig.ts';

/** A block for each step, so that none before it is laid out again. */
const PAGE = `<!doctype html><body style="width: 736px; font: 15px/24px sans-serif; white-space: pre-wrap"><script>
  new WebSocket('ws://' + location.host).onmessage = ({ data }) => {
    document.body.appendChild(document.createElement('div')).append(data);
    scrollTo(0, document.body.scrollHeight);
  };
</script>`;

function textOf(change: Change): string {
  if (change.op === 'append') return change.text;
  return change.op === 'put' && change.item.live ? change.item.text : '';
}

/** Such a page on a new session, whose text it gets in the same steps as Ropewalk's own. */
export async function openBarePage({ world: { api, project }, newPage }: Bench) {
  const { id } = await api.sessions.create({ cwd: project });
  await api.sessions.warm({ id });
  const server = createServer((_, response) => {
    response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  });
  const connected = once(new WebSocketServer({ server }), 'connection');
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const page = await newPage();
  page.once('close', () => server.close().closeAllConnections());
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const [socket] = (await connected) as [WebSocket];
  const updates = await api.conversation.watch({ id });

  async function relay(): Promise<void> {
    for await (const { changes } of updates) {
      const text = changes.map(textOf).join('');
      if (text) socket.send(text);
      if (changes.some(({ op }) => op === 'settle')) return;
    }
  }
  void relay();
  return { id, page };
}
