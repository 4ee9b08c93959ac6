import type { Call } from '../agents/agent-calls.ts';
import { prompterOf } from '../agents/prompter.ts';
import type { Hub } from '../hub.ts';
import { authorOf, projectIdOf } from './caller.ts';

export async function remember(hub: Hub, call: Call<'remember'>): Promise<string> {
  const { memories } = hub;
  const { id, caller, input } = call;
  const { text, replaces = [] } = input;
  const mayOverrule =
    replaces.length > 0 && caller.role === 'project' && (await prompterOf(hub, call)) === 'user';
  const projectId = projectIdOf(hub, caller);
  // An entry that another has just replaced is no reason to lose this one.
  const old = memories.get(projectId).entries.filter(({ number }) => replaces.includes(number));
  const allowed = old.filter(({ author }) => author !== null || mayOverrule);
  const numbers = allowed.map(({ number }) => number);
  const number = memories.write({ projectId, id, author: authorOf(caller) }, text, numbers);
  const stays = allowed.length < old.length ? ' What the user wrote stays beside it.' : '';
  return `Remembered as entry ${number}.${stays}`;
}
