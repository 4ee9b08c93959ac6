import type { Command } from 'commander';
import type { SideChat } from '../../contract/side-chats.ts';
import { api, persistently } from '../api.ts';
import { print, textArgument } from '../io.ts';

const describeChat = ({ id, exchanges }: SideChat) =>
  [
    `Side chat ${id.slice(0, 8)}`,
    ...exchanges.map(({ question, text }) => `> ${question}\n${text || '…'}`),
  ].join('\n\n');

async function chatNamed(id: string, prefix: string): Promise<string> {
  const chat = (await api.sideChats.list({ id })).find((each) => each.id.startsWith(prefix));
  if (!chat) throw new Error(`This session has no side chat ${prefix}.`);
  return chat.id;
}

export function sideChatCommands(program: Command): void {
  program
    .command('btw')
    .description(
      'Ask about a conversation without adding to it; with no text, print its side chats',
    )
    .argument('<id>')
    .argument('[text]', 'the question; - reads standard input')
    .option('--chat <chat>', 'follow up in this side chat')
    .action(async (id: string, text: string | undefined, { chat }: { chat?: string }) => {
      if (text === undefined) {
        const chats = await api.sideChats.list({ id });
        return print(chats, chats.map(describeChat).join('\n\n') || 'It has no side chat.');
      }
      const chatId = chat && (await chatNamed(id, chat));
      const input = { id, chatId, exchangeId: crypto.randomUUID(), text: await textArgument(text) };
      const exchange = await persistently(() => api.sideChats.ask(input));
      if (exchange.status === 'failed') throw new Error(exchange.text);
      print(exchange, exchange.text);
    });
}
