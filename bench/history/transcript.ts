import { bashCall, editCall, readCall } from './calls.ts';
import { base62, int, pick, random, uuid } from './random.ts';
import { noun, paragraph, sentence, VERBS } from './text.ts';

const CLI_VERSION = '2.1.358';
const MODEL = 'claude-opus-5-6';
export const MINUTE = 60_000;

/** One session's records. Messages form a chain through parentUuid, as the CLI writes them. */
export class Transcript {
  records = [];
  leafUuid = null;
  promptId = null;
  elapsed = 0;

  constructor(cwd) {
    this.cwd = cwd;
    this.sessionId = uuid();
    this.gitBranch = random() < 0.6 ? 'main' : `${pick(VERBS)}-${noun()}`;
  }

  meta(type, fields) {
    this.records.push({ type, ...fields, sessionId: this.sessionId });
  }

  message(fields) {
    const { cwd, sessionId, gitBranch, leafUuid: parentUuid } = this;
    this.leafUuid = uuid();
    this.elapsed += int(200, 9000);
    this.records.push({
      parentUuid,
      isSidechain: false,
      ...fields,
      uuid: this.leafUuid,
      timestamp: this.elapsed, // Relative until endAt().
      userType: 'external',
      entrypoint: 'cli',
      cwd,
      sessionId,
      version: CLI_VERSION,
      gitBranch,
    });
  }

  user(content, fields) {
    this.message({
      promptId: this.promptId,
      type: 'user',
      message: { role: 'user', content },
      ...fields,
    });
  }

  /** One API response is one record per content block; they share message.id and usage. */
  assistant(blocks, stop_reason) {
    const id = `msg_01${base62(22)}`;
    const requestId = `req_01${base62(22)}`;
    const created = int(100, 4000);
    const usage = {
      input_tokens: int(1, 12),
      cache_creation_input_tokens: created,
      cache_read_input_tokens: 15_000 + ((this.records.length * 450) % 150_000),
      output_tokens: Math.ceil(JSON.stringify(blocks).length / 4),
      server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
      service_tier: 'standard',
      cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: created },
    };
    for (const block of blocks) {
      const header = { id, type: 'message', role: 'assistant', model: MODEL };
      const message = { ...header, content: [block], stop_reason, stop_sequence: null, usage };
      this.message({ message, requestId, type: 'assistant' });
    }
  }

  /** A prompt, some tool calls, and a markdown answer. */
  turn(prompt, answer) {
    this.promptId = uuid();
    this.elapsed += int(10_000, 4 * MINUTE);
    this.user(prompt, { permissionMode: 'default' });
    for (let calls = int(0, 7); calls > 0; calls--) {
      const { name, input, result, toolUseResult } = pick([bashCall, readCall, editCall])(this.cwd);
      const id = `toolu_01${base62(22)}`;
      const blocks = [];
      if (random() < 0.4)
        blocks.push({ type: 'thinking', thinking: paragraph(), signature: base62(400) });
      if (random() < 0.4) blocks.push({ type: 'text', text: sentence() });
      this.assistant([...blocks, { type: 'tool_use', id, name, input }], 'tool_use');
      this.user([{ tool_use_id: id, type: 'tool_result', ...result }], {
        toolUseResult,
        sourceToolAssistantUUID: this.leafUuid,
      });
    }
    this.assistant([{ type: 'text', text: answer }], 'end_turn');
  }

  /** Turns relative timestamps into ISO dates, the last of them being `time`. */
  endAt(time) {
    for (const record of this.records) {
      if ('timestamp' in record)
        record.timestamp = new Date(time - this.elapsed + record.timestamp).toISOString();
    }
  }
}
