import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelRequest } from '../model/request.ts';
import type { Script } from '../model/server.ts';
import type { World } from '../rig/world.ts';
import { type Ledger, textOf } from './ledger.ts';
import { processesIn } from './processes.ts';

const TOKEN = /task ([a-z]+\d+) |"kind": "report",[^}]*"title": "(\w+)"/g;
const PIECE_MS = 25;

export const ranFile = (world: World) => join(world.root, 'ran');

/** A token for each time that a command has run. */
export const commandsRun = (world: World) =>
  existsSync(ranFile(world)) ? world.read(ranFile(world)).split('\n').filter(Boolean) : [];

const textIn = (content): string =>
  Array.isArray(content)
    ? content.map((block) => block.text ?? textIn(block.content)).join('\n')
    : (content ?? '');

const tokensIn = (messages) =>
  messages
    .filter(({ role }) => role !== 'assistant')
    .flatMap(({ content }) => [...textIn(content).matchAll(TOKEN)])
    .map(([, token, reporter]) => token ?? `r${reporter}`);

/** Earlier ones that got no answer come along with the newest, as context. */
function noteTokens({ heard }: Ledger, { body: { messages } }: ModelRequest) {
  const all = tokensIn(messages);
  for (const [index, token] of all.entries()) {
    heard[token] ??= { runs: 0 };
    if (all.indexOf(token) < index) heard[token].isDoubled = true;
  }
  const lastAnswer = messages.findLastIndex(({ role }) => role === 'assistant');
  const newest = tokensIn(messages.slice(lastAnswer + 1)).at(-1);
  if (newest) heard[newest].runs++;
}

/** Does the job that a message names, and writes down what it saw. */
export function chaosScript(world: World, ledger: Ledger): Script {
  const { heard, moments } = ledger;
  /** By Claude conversation, the message that began its last turn. */
  const turns = new Map<string, string>();

  function askerOf(claudeId: string) {
    const claudes = processesIn(world.root, 'claude');
    const asker = claudes.find(({ command }) => command.includes(claudeId));
    const twins = claudes.filter(({ sessionId }) => sessionId === asker?.sessionId);
    if (twins.length > 1) {
      const detail = `two processes at once: ${twins.map(({ pid }) => pid).join(' and ')}`;
      ledger.violations.push({ check: 'processes', subject: asker.sessionId, detail });
    }
    return asker;
  }

  async function* answer(token: string, length: number, sessionId: string, hungUp: AbortSignal) {
    const pieces = [`Answer to ${token}.`, ...Array(length).fill(' More words.'), ' The end.'];
    for (const [index, piece] of pieces.entries()) {
      yield piece;
      if (index >= length) continue;
      await sleep(PIECE_MS);
      if (index !== 2 || hungUp.aborted) continue;
      moments.emit('streaming', sessionId);
      if (!ledger.standstill) continue;
      ledger.paused.add(sessionId);
      hungUp.addEventListener('abort', () => ledger.paused.delete(sessionId));
      await ledger.standstill.opened;
    }
    heard[token].answer = pieces.join('');
    // Once the stream's last events have gone out.
    setImmediate(() => moments.emit(token.startsWith('c') ? 'reporting' : 'answered', sessionId));
  }

  return (request, hungUp) => {
    // A long run's requests would fill the memory.
    world.model.requests.length = 0;
    noteTokens(ledger, request);
    const claudeId = JSON.parse(request.body.metadata.user_id).session_id;
    const { sessionId, pid } = askerOf(claudeId) ?? {};
    const { prompt, from, results } = request;
    // A message that joins a turn comes in words of Claude Code's, and ends the turn's job.
    const other = from ? `r${from.title}` : turns.get(claudeId);
    const [, token = other, job = 'say'] = /^task (\w+) (\w+)/.exec(prompt) ?? [];
    turns.set(claudeId, token);
    ledger.note(`model: ${token} ${job} with ${results.length} results, ${sessionId} in ${pid}`);
    if (!heard[token]) {
      ledger.violations.push({ check: 'messages', subject: prompt, detail: 'nobody sent it' });
      return 'What?';
    }
    const startsChild = job === 'child' || job === 'grandchild';
    if (startsChild && results[0]?.isError === false) heard[token].hasChild = true;
    if (results[0] || job === 'say' || job === 'stream') {
      return [{ text: answer(token, job === 'stream' ? 6 : 0, sessionId, hungUp) }];
    }
    if (startsChild) {
      const title = `c${token}`;
      const plainJob = Number(/\d+/.exec(token)) % 2 ? 'tool' : 'stream';
      const brief = textOf(title, job === 'grandchild' ? 'child' : plainJob);
      setImmediate(() => moments.emit('starting a child', sessionId));
      return [{ tool: 'mcp__ropewalk__start_session', input: { title, brief } }];
    }
    heard[token].call = { sessionId, pid, at: Date.now() };
    const orphan = job === 'linger' ? '(setsid sleep 600 > /dev/null 2>&1 &); ' : '';
    const command = `${orphan}echo ${token} >> ${ranFile(world)}; sleep 0.2`;
    return [{ tool: 'Bash', input: { command } }];
  };
}
