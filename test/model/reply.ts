import { randomUUID } from 'node:crypto';

/** Text arrives whole, or piece by piece at whatever pace the iterable sets. */
type Pieces = string | Iterable<string> | AsyncIterable<string>;

export type Block =
  /** With `refusal`, the API's classifier ends the reply after this text, for that category. */
  { text: Pieces; refusal?: string } | { thinking: Pieces } | { tool: string; input: object };

export type Reply =
  | string
  | Block[]
  | { status: number; type: string; message: string; headers?: Record<string, string | number> };

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll('-', '').slice(0, 24)}`;

const piecesOf = (pieces: Pieces) => (typeof pieces === 'string' ? [pieces] : pieces);

async function* blockEvents(block: Block, index: number) {
  const start = (content_block) => ({ type: 'content_block_start', index, content_block });
  const delta = (change) => ({ type: 'content_block_delta', index, delta: change });
  if ('text' in block) {
    yield start({ type: 'text', text: '' });
    for await (const text of piecesOf(block.text)) yield delta({ type: 'text_delta', text });
  } else if ('thinking' in block) {
    yield start({ type: 'thinking', thinking: '', signature: '' });
    for await (const thinking of piecesOf(block.thinking)) {
      yield delta({ type: 'thinking_delta', thinking });
    }
    yield delta({ type: 'signature_delta', signature: 'scripted' });
  } else {
    yield start({ type: 'tool_use', id: newId('toolu'), name: block.tool, input: {} });
    yield delta({ type: 'input_json_delta', partial_json: JSON.stringify(block.input) });
  }
  yield { type: 'content_block_stop', index };
}

function getStopReason(blocks: Block[]) {
  const category = blocks.flatMap((block) => ('refusal' in block ? block.refusal : []))[0];
  if (category) return { stop_reason: 'refusal', stop_details: { type: 'refusal', category } };
  return { stop_reason: blocks.some((block) => 'tool' in block) ? 'tool_use' : 'end_turn' };
}

export const TOKENS_PER_REPLY = { input: 1200, output: 80 };

/** A reply as the Messages API's stream of events. */
export async function* replyEvents(
  blocks: Block[],
  model: string,
  usage = {},
): AsyncGenerator<any> {
  yield {
    type: 'message_start',
    message: {
      id: newId('msg'),
      type: 'message',
      role: 'assistant',
      model,
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage: { input_tokens: TOKENS_PER_REPLY.input, output_tokens: 1, ...usage },
    },
  };
  for (const [index, block] of blocks.entries()) yield* blockEvents(block, index);
  yield {
    type: 'message_delta',
    delta: getStopReason(blocks),
    usage: { output_tokens: TOKENS_PER_REPLY.output },
  };
  yield { type: 'message_stop' };
}

/** The same reply for a request that did not ask for a stream. */
export async function wholeMessage(blocks: Block[], model: string) {
  let message;
  for await (const event of replyEvents(blocks, model)) {
    if (event.type === 'message_start') message = event.message;
    if (event.type === 'message_delta') Object.assign(message, event.delta);
    if (event.type === 'content_block_start') message.content.push(event.content_block);
    if (event.type !== 'content_block_delta') continue;
    const block = message.content[event.index];
    const { text, thinking, signature, partial_json } = event.delta;
    if (text) block.text += text;
    if (thinking) block.thinking += thinking;
    if (signature) block.signature = signature;
    if (partial_json) block.input = JSON.parse(partial_json);
  }
  return message;
}
