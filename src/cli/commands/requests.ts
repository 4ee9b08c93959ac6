import { type Command, Option } from 'commander';
import type { Answer, PendingRequest } from '../../contract/requests.ts';
import { answerFromText } from '../../core/answers.ts';
import { oneLine } from '../../core/format.ts';
import { summarizeInput } from '../../core/timeline/make-item.ts';
import { api, persistently } from '../api.ts';
import { print, textArgument } from '../io.ts';

const VERBS = { allow: 'Allowed', deny: 'Denied', answer: 'Answered' };

async function settle(
  id: string,
  requestId: string | undefined,
  answerTo: (request: PendingRequest) => Answer,
): Promise<void> {
  const { pending, state } = await api.sessions.get({ id });
  const [request, another] = pending.filter((each) => each.id.startsWith(requestId ?? ''));
  if (requestId && another) {
    throw new Error(`Several pending requests have an id that starts with "${requestId}".`);
  }
  if (!request) {
    const which = requestId ? `request ${requestId}` : 'request';
    throw new Error(`The session has no pending ${which}; it is ${state}.`);
  }
  const answer = answerTo(request);
  await persistently(() => api.requests.settle({ id, requestId: request.id, answer }));
  const subject = `${request.tool}: ${oneLine(summarizeInput(request.input), 100)}`;
  print({ request, answer }, `${VERBS[answer.type]} ${subject}`);
}

/** Settling what a session waits for. */
export function requestCommands(program: Command): void {
  const command = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .argument('<id>')
      .option('--request <id>', 'this request, rather than the oldest');

  type Allow = Omit<Extract<Answer, { type: 'allow' }>, 'type'>;
  command('approve', 'Allow the oldest pending request')
    .option('--always', 'also save the rule that the request names')
    .addOption(new Option('--mode <mode>', 'after a plan').choices(['default', 'acceptEdits']))
    .action((id: string, { request, ...allow }: Allow & { request?: string }) =>
      settle(id, request, () => ({ type: 'allow', ...allow })),
    );

  command('deny', 'Deny the oldest pending request')
    .argument('[reason]', 'what Claude is told')
    .action(async (id: string, text: string | undefined, { request }: { request?: string }) => {
      const reason = text && (await textArgument(text));
      await settle(id, request, () => ({ type: 'deny', reason }));
    });

  command('answer', 'Answer the oldest pending question or form')
    .argument('<text>', 'a line for each question, or a JSON object; - reads standard input')
    .action(async (id: string, argument: string, { request }: { request?: string }) => {
      const text = await textArgument(argument);
      await settle(id, request, (pending) => answerFromText(pending, text));
    });
}
