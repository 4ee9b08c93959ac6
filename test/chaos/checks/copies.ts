import { isDeepStrictEqual } from 'node:util';
import type { Snapshot } from '../../../src/contract/conversation.ts';
import type { ViewItem } from '../../../src/core/conversation-view.ts';
import type { Evidence } from '../evidence.ts';

/** The first place where two values differ. */
export function difference(copy: any, fresh: any, path = ''): string | undefined {
  if (isDeepStrictEqual(copy, fresh)) return undefined;
  const areParts = copy instanceof Object && fresh instanceof Object && copy.id === fresh.id;
  if (!areParts) return `${path} is ${JSON.stringify(copy)}, but afresh ${JSON.stringify(fresh)}`;
  return Object.keys({ ...copy, ...fresh })
    .map((key) => difference(copy[key], fresh[key], `${path}.${key}`))
    .find(Boolean);
}

const unkeyed = ({ key: _, ...item }: ViewItem) => item;

/** A copy need not reach back as far, unless it says that it starts at the beginning. */
export function conversationDifference(copy: Snapshot | undefined, fresh: Snapshot) {
  if (!copy) return 'was never loaded';
  const start =
    copy.before === null ? 0 : fresh.items.findIndex(({ id }) => id === copy.items[0]?.id);
  return (
    difference(copy.items.map(unkeyed), fresh.items.slice(Math.max(start, 0)), 'items') ??
    difference(copy.queue, fresh.queue, 'queue') ??
    difference(copy.session, fresh.session, 'session')
  );
}

/** Each client, which has never reloaded, equals a fresh load. */
export function* checkClients({ clients, loaded }: Evidence) {
  const rows = Object.fromEntries(loaded.map(({ row }) => [row.id, row]));
  for (const { name, list, views } of clients) {
    const inList = difference(Object.fromEntries(list), rows, 'list');
    if (inList) yield [name, inList];
    for (const fresh of loaded.filter(({ row }) => views.has(row.id))) {
      const inView = conversationDifference(views.get(fresh.row.id), fresh);
      if (inView) yield [`${name} in ${fresh.row.id}`, inView];
    }
  }
}
