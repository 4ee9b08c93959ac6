import type { Item } from '../../../contract/items.ts';
import { plural } from '../../../core/format.ts';
import type { Activity } from '../tools/card.ts';

/**
 * Steps in plain words: "Edited 3 files, ran 2 commands". A step that failed is only counted in
 * `failed`, so the words never claim what did not happen.
 */
export function summarise(
  items: Item[],
  activityOf: (toolName: string) => Activity,
): { words: string; failed: number } {
  const groups = new Map<string, Activity & { verb: string; subjects: Set<string> }>();
  let failed = 0;
  for (const { id, text, tool } of items) {
    if (tool?.status === 'failed') failed++;
    if (tool?.status !== 'ok' && tool?.status !== 'running') continue;
    const activity = activityOf(tool.name);
    const { done, doing, noun, byPath } = activity;
    const verb = tool.status === 'ok' ? done : doing;
    const group = groups.get(`${verb} ${noun}`) ?? { ...activity, verb, subjects: new Set() };
    groups.set(`${verb} ${noun}`, group);
    group.subjects.add(byPath ? text : id);
  }
  const words = [...groups.values()]
    .sort((a, b) => Number(a.minor ?? false) - Number(b.minor ?? false))
    .map(({ verb, noun, subjects }) => `${verb} ${plural(subjects.size, noun)}`)
    .join(', ');
  return { words: words.charAt(0).toUpperCase() + words.slice(1), failed };
}
