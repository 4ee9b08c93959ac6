import { followConversation } from '../client/follow.ts';
import type { Item } from '../contract/items.ts';
import type { Session } from '../contract/sessions.ts';
import { applyUpdate, type ConversationView, type ViewItem } from '../core/conversation-view.ts';
import { isUnfinished } from '../core/timeline/make-item.ts';
import { describeItem } from './describe.ts';
import { inert } from './io.ts';
import { liveConnection } from './live-connection.ts';

const write = (text: string) => process.stdout.write(inert(text));

/** Prints items as they come: answers word by word, and calls when they start and end. */
class Printer {
  /** What has been printed for each item. */
  readonly #printed = new Map<string, string>();
  readonly #seen = new WeakSet<Item>();
  #streaming: string | undefined;

  print(item: ViewItem): void {
    if (this.#seen.has(item) || (item.live && item.kind !== 'assistant')) return;
    this.#seen.add(item);
    const key = item.key ?? item.id;
    const before = this.#printed.get(key);
    const words = describeItem(item);
    if (words === before || (before !== undefined && isUnfinished(item))) return;
    this.#printed.set(key, words);
    if (before !== undefined && key === this.#streaming && words.startsWith(before)) {
      write(words.slice(before.length));
      return;
    }
    this.endLine();
    this.#streaming = key;
    write(words);
  }

  endLine(): void {
    if (this.#streaming !== undefined) write('\n\n');
    this.#streaming = undefined;
  }
}

/** Prints `earlier`, then what follows, until the session stops working. */
export async function followInTerminal(id: string, earlier: Item[]): Promise<Session> {
  const printer = new Printer();
  for (const item of earlier) if (!item.live) printer.print(item);
  const since = Date.now();

  const stop = new AbortController();
  const connection = liveConnection();
  let view: ConversationView | undefined;
  try {
    await followConversation(
      connection.api,
      id,
      (update) => {
        view = applyUpdate(view, update);
        const first = view.items.findIndex((item) => item.id === earlier[0]?.id);
        for (const item of view.items.slice(Math.max(first, 0))) {
          if (earlier.length > 0 || item.at >= since) printer.print(item);
        }
        if (view.session.state !== 'working') stop.abort();
      },
      stop.signal,
    );
  } finally {
    connection.close();
    printer.endLine();
  }
  return (view as ConversationView).session;
}
