import type { Command } from 'commander';
import type { Item } from '../../contract/items.ts';
import type { QueuedMessage } from '../../contract/messages.ts';
import { splitSteps } from '../../core/conversation-view.ts';
import { api, persistently } from '../api.ts';
import { describeItem, describeSession } from '../describe.ts';
import { numberArgument, print, wantsJson } from '../io.ts';

type NestedItem = Item & { steps?: NestedItem[] };

/** The last `count` main items, each with its subagent's steps. */
async function readItems(id: string, count: number): Promise<NestedItem[]> {
  const pages: Item[][] = [];
  const known = new Set<string>();
  let before: string | null | undefined;
  for (let found = 0; before !== null && found < count;) {
    const page = await api.conversation.page({ id, before });
    const fresh = page.items.filter((item) => !known.has(item.id));
    for (const item of fresh) known.add(item.id);
    pages.push(fresh);
    found += splitSteps(fresh).main.length;
    before = page.before;
  }
  const { main, steps } = splitSteps(pages.reverse().flat());
  const nest = (item: Item): NestedItem => ({ ...item, steps: steps.get(item.id)?.map(nest) });
  return main.slice(Math.max(0, main.length - count)).map(nest);
}

async function waitingFor(id: string): Promise<QueuedMessage[]> {
  const queue = await api.messages.queue({ id });
  return queue.filter(({ status }) => status === 'waiting' || status === 'refused');
}

const describeWaitingMessage = ({ status, ...message }: QueuedMessage) =>
  `(${status})\n${describeItem({ ...message, kind: 'user', at: 0 })}`;

const flatten = (item: NestedItem): Item[] => [item, ...(item.steps ?? []).flatMap(flatten)];

/** What has come out of a session. */
export function conversationCommands(program: Command): void {
  program
    .command('show')
    .description('Print the conversation')
    .argument('<id>')
    .option('--last <n>', 'only the last items', numberArgument)
    .option('--follow', 'go on until it needs you or has nothing left to run')
    .action(async (ref: string, options: { last?: number; follow?: boolean }) => {
      const count = options.last ?? Infinity;
      let session = await api.sessions.get({ id: ref });
      const { id } = session;
      if (options.follow && !wantsJson()) {
        const { followInTerminal } = await import('../follow.ts');
        const last = await followInTerminal(id, (await readItems(id, count)).flatMap(flatten));
        return print(last, describeSession(last));
      }
      if (options.follow) ({ session } = await persistently(() => api.sessions.wait({ id })));
      const waiting = session.waiting && (await waitingFor(id));
      // What waits is in the hub, while the conversation is on the machine that is away.
      const items = waiting && session.state === 'unreachable' ? [] : await readItems(id, count);
      print({ session, items, waiting }, () =>
        [
          ...items.flatMap(flatten).map(describeItem),
          ...(waiting ?? []).map(describeWaitingMessage),
          describeSession(session),
        ].join('\n\n'),
      );
    });

  program
    .command('output')
    .description("Print a tool call's whole output")
    .argument('<id>')
    .argument('<item>', "the call's id, from `show --json`")
    .action(async (id: string, itemId: string) => {
      let text = '';
      for (let from: number | null = 0; from !== null;) {
        const part = await api.conversation.output({ id, itemId, from });
        text += part.text;
        from = part.next;
      }
      print({ text }, text);
    });
}
