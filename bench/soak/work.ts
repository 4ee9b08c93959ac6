// What the sessions of a soak do: the same kind of turn, over and over.
import { join } from 'node:path';
import type { Script } from '../../test/model/server.ts';
import type { World } from '../../test/rig/world.ts';
import { mixedAnswer, ONE_BLOCK } from '../answers.ts';
import { paced } from '../pace.ts';

/** About 80 tokens a second. */
const atModelSpeed = (text: string) => paced(text, 40, 8);
const CHARACTERS_PER_TOKEN = 4;

/** Thinks, writes a file, runs a command with a long output, and answers in Markdown with code. */
export function steadyWork({ model, project }: World): Script {
  let replies = 0;
  return ({ results, raw }) => {
    const number = ++replies;
    // The scripted model would keep every request, each with the whole conversation in it.
    model.requests.length = 0;
    // With a true count, Claude Code compacts as it would in use.
    model.usage = { input_tokens: Math.round(raw.length / CHARACTERS_PER_TOKEN) };
    if (results.length === 0) {
      const file_path = join(project, `loader-${number}.ts`);
      return [
        {
          thinking: atModelSpeed(`The loader comes first in step ${number}, and then its figures.`),
        },
        { text: atModelSpeed(`I will write the loader for **step ${number}**.`) },
        { tool: 'Write', input: { file_path, content: ONE_BLOCK['code block'](1000) } },
      ];
    }
    if (results.length === 1) {
      return [
        { text: atModelSpeed('Now for the figures, which `seq` prints.') },
        { tool: 'Bash', input: { command: 'seq 3000' } },
      ];
    }
    return [{ text: atModelSpeed(`${mixedAnswer(3000)}That settles step ${number}.`) }];
  };
}

/** Runs one turn, which must end well. Returns the last line of its answer. */
export async function runTurn({ api }: World, id: string, text: string): Promise<string> {
  await api.messages.send({ id, text });
  const { session, timedOut } = await api.sessions.wait({ id, timeoutSeconds: 300 });
  if (timedOut || !['done', 'idle'].includes(session.state)) {
    throw new Error(`"${text}" left its session ${session.state}: ${session.failure}`);
  }
  const { items } = await api.conversation.page({ id });
  const lastLine = items
    .findLast(({ kind }) => kind === 'assistant')
    ?.text.split('\n')
    .at(-1);
  if (!lastLine?.startsWith('That settles')) throw new Error(`"${text}" was not answered`);
  return lastLine;
}
