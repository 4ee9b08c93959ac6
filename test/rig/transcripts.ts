import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { World } from './world.ts';

export interface TranscriptOptions {
  /** Prompt and answer, turn by turn. */
  turns?: [string, string][];
  cwd?: string;
  title?: string;
  /** When its first message was written; by default an hour ago. */
  at?: number;
  entrypoint?: string;
  model?: string;
  configDir?: string;
}

/** A transcript in Claude Code's format, which can go on growing. Each method returns the item's id. */
export function writeTranscript(world: World, options: TranscriptOptions = {}) {
  const { cwd = world.project, configDir = world.env.CLAUDE_CONFIG_DIR } = options;
  const id = randomUUID();
  const path = join(configDir, 'projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${id}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  const line = (record: object) => appendFileSync(path, `${JSON.stringify(record)}\n`);

  function add(type: string, message: object) {
    const uuid = randomUUID();
    const timestamp = new Date(transcript.at++).toISOString();
    const place = {
      cwd,
      sessionId: id,
      gitBranch: 'main',
      entrypoint: options.entrypoint ?? 'cli',
    };
    line({
      parentUuid: transcript.tip,
      type,
      message: { role: type, ...message },
      uuid,
      timestamp,
      ...place,
    });
    transcript.tip = uuid;
    return uuid;
  }
  const reply = (block: object, stop_reason: string) =>
    add('assistant', {
      id: `msg_${randomUUID()}`,
      model: options.model ?? 'claude-sonnet-5-6',
      content: [block],
      stop_reason,
      usage: { input_tokens: 1000, output_tokens: 200 },
    });

  const transcript = {
    id,
    path,
    /** Set it to write at another time. */
    at: options.at ?? Date.now() - 3600_000,
    /** Set it to an earlier id to rewind. */
    tip: null as string | null,
    prompt: (content: string) => add('user', { content }),
    answer: (text: string) => reply({ type: 'text', text }, 'end_turn'),
    call(name: string, input: object) {
      const callId = `toolu_${randomUUID()}`;
      reply({ type: 'tool_use', id: callId, name, input }, 'tool_use');
      return callId;
    },
    result: (tool_use_id: string, content: string) =>
      add('user', { content: [{ type: 'tool_result', tool_use_id, content }] }),
    title: (customTitle: string) => line({ type: 'custom-title', customTitle, sessionId: id }),
  };
  for (const [prompt, answer] of options.turns ?? [['Hello', 'Hello to you']]) {
    transcript.prompt(prompt);
    transcript.answer(answer);
  }
  if (options.title) transcript.title(options.title);
  return transcript;
}
