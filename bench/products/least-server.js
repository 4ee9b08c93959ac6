// The least that a page for Claude Code can be: one process, one text field, nothing stored.
// Plain JavaScript, since type stripping would count in its start.
import { createServer } from 'node:http';
import { PassThrough } from 'node:stream';

const PAGE = `<!doctype html><h1>Ready</h1><input aria-label="Message"><script>
  const field = document.querySelector('input');
  field.onfocus = () => {
    const socket = new WebSocket('ws://' + location.host);
    socket.onmessage = ({ data }) => {
      if (data) document.body.appendChild(document.createElement('p')).append(data);
      else field.value = '';
    };
    field.addEventListener('keydown', ({ key }) => key === 'Enter' && socket.send(field.value));
    field.onfocus = null;
  };
</script>`;

/** Its `claude` starts while the prompt is typed. An empty message ends a turn. */
async function converse(request, stream, head) {
  const { WebSocketServer } = await import('ws');
  const socket = await new Promise((resolve) => {
    new WebSocketServer({ noServer: true }).handleUpgrade(request, stream, head, resolve);
  });
  const prompt = new PassThrough({ objectMode: true });
  socket.on('close', () => prompt.end());
  socket.on('message', (text) => {
    prompt.write({ type: 'user', message: { role: 'user', content: text.toString() } });
  });
  const { query } = await import('@anthropic-ai/claude-agent-sdk');
  const systemPrompt = { type: 'preset', preset: 'claude_code' };
  const options = { systemPrompt, includePartialMessages: true };
  for await (const { type, event } of query({ prompt, options })) {
    if (event?.delta?.text) socket.send(event.delta.text);
    if (type === 'result') socket.send('');
  }
}

const server = createServer((_, response) => {
  response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
});
server.on('upgrade', (...upgrade) => void converse(...upgrade));
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
