import type { Command } from 'commander';
import { oneLine } from '../../core/format.ts';
import { withSender } from '../../core/sender.ts';
import { api, persistently } from '../api.ts';
import { attach } from '../attach.ts';
import { shortId } from '../describe.ts';
import { collect, print, table, textArgument, wantsJson } from '../io.ts';

async function queuedMessage(id: string, prefix: string) {
  const matches = (await api.messages.queue({ id })).filter((each) => each.id.startsWith(prefix));
  if (matches[0] && matches.length === 1) return { id, messageId: matches[0].id };
  throw new Error(`${matches.length} queued messages have an id that starts with "${prefix}".`);
}

function queueCommands(queue: Command): void {
  queue
    .command('ls', { isDefault: true })
    .description('List them')
    .argument('<id>')
    .action(async (id: string) => {
      const messages = await api.messages.queue({ id });
      const rows = messages.map((each) => [
        shortId(each.id),
        each.status,
        oneLine(withSender(each.from, each.text), 80),
      ]);
      print(messages, table(rows) || 'Nothing is queued.');
    });

  const onMessage = (name: string, description: string) =>
    queue.command(name).description(description).argument('<id>').argument('<message>');

  onMessage('edit', 'Change one')
    .argument('<text>')
    .action(async (id: string, prefix: string, text: string) => {
      const message = await queuedMessage(id, prefix);
      print(await api.messages.edit({ ...message, text: await textArgument(text) }));
    });

  onMessage('cancel', 'Cancel one').action(async (id: string, prefix: string) =>
    print(await api.messages.cancel(await queuedMessage(id, prefix))),
  );

  onMessage('now', 'Send one into the running turn').action(async (id: string, prefix: string) =>
    print(await api.messages.sendNow(await queuedMessage(id, prefix))),
  );
}

/** What goes into a session. */
export function messageCommands(program: Command): void {
  program
    .command('send')
    .description('Send a message, or queue it while a turn runs; resumes the session if need be')
    .argument('<id>')
    .argument('<text>', '- reads standard input')
    .option('--attach <file>', 'a file or image to send with it (repeatable)', collect)
    .option('--now', 'send it into the running turn')
    .action(async (id: string, text: string, options: { attach?: string[]; now?: boolean }) => {
      const host = options.attach && (await api.sessions.get({ id })).host;
      const message = {
        id,
        messageId: crypto.randomUUID(),
        text: await textArgument(text),
        attachmentIds: await attach(options.attach, host),
      };
      const sent = await persistently(() => api.messages.send(message));
      if (options.now) await persistently(() => api.messages.sendNow({ id, ...sent }));
      const session = wantsJson() ? undefined : await api.sessions.get({ id }).catch(() => {});
      print(sent, session?.waiting ? `It waits for ${session.host}.` : '');
    });

  program
    .command('shell')
    .description("Start a shell command in the session's folder; Claude reads its output next turn")
    .argument('<id>')
    .argument('<command>')
    .action(async (id: string, command: string) => {
      const input = { id, messageId: crypto.randomUUID(), command: await textArgument(command) };
      print(await persistently(() => api.messages.shell(input)));
    });

  queueCommands(program.command('queue').description("A session's queued messages"));
}
