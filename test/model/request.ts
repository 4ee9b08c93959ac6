import type { Sender } from '../../src/contract/items.ts';
import { unframed } from '../../src/core/sender.ts';

/** What Claude Code asked the model, reduced to what a script wants to know. */
export interface ModelRequest {
  kind: 'main' | 'subagent' | 'compaction' | 'title' | 'aside' | 'verdict' | 'auxiliary';
  model: string;
  effort: string | undefined;
  /** The newest thing that the user typed, without Claude Code's reminders. */
  prompt: string;
  /** Who sent `prompt`, if not the user. */
  from: Sender | undefined;
  /** Everything that the user typed, oldest first. */
  prompts: string[];
  /** The tool results since `prompt`, oldest first. */
  results: { text: string; isError: boolean }[];
  /** Whether it was authenticated with an API key, and not with a token. */
  usesApiKey?: boolean;
  /** The whole request as JSON text. */
  raw: string;
  body: any;
}

const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

const textOf = (content) =>
  blocksOf(content)
    .map((block) => block.text ?? '')
    .join('\n');

const isTyped = (block) =>
  block.type === 'text' &&
  !/^\s*(<(system-reminder|local-command|command-name)|\[(Request interrupted|Image))/.test(
    block.text,
  );

function kindOf(raw: string, system: string, requestClass = 'main') {
  if (system.includes('You are naming a coding session')) return 'title';
  if (system.includes('You are evaluating a stop-condition hook')) return 'verdict';
  if (requestClass === 'auxiliary' && raw.includes('This is a side question')) return 'aside';
  return requestClass as ModelRequest['kind'];
}

export function readRequest(raw: string, requestClass: string | undefined): ModelRequest {
  const body = JSON.parse(raw);
  const prompts: string[] = [];
  let results: ModelRequest['results'] = [];
  let from: Sender | undefined;
  for (const message of body.messages) {
    if (message.role !== 'user') continue;
    let sender: Sender | undefined;
    for (const block of blocksOf(message.content)) {
      // Claude Code usually gives a message's frame a block of its own.
      const delivered = unframed(block.text ?? '');
      sender = delivered?.from ?? sender;
      if (block.type === 'tool_result') {
        results.push({ text: textOf(block.content), isError: block.is_error === true });
      } else if (delivered?.text || isTyped(block)) {
        prompts.push((delivered ?? block).text.trim());
        [from, sender] = [sender, undefined];
        results = [];
      }
    }
  }
  return {
    kind: kindOf(raw, textOf(body.system), requestClass),
    model: body.model,
    effort: body.output_config?.effort,
    prompt: prompts.at(-1) ?? '',
    from,
    prompts,
    results,
    raw,
    body,
  };
}
