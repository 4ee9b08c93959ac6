import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { route } from './route.ts';

const Scope = z.enum(['remote-control', 'all']).describe('The sessions whose requests are sent');

const TelegramStatus = z.object({
  /** Null while Telegram is off. The token is never given back. */
  bot: z.object({ username: z.string(), apiUrl: z.string() }).nullable(),
  chat: z.object({ name: z.string(), pairedAt: z.number() }).nullable(),
  scope: Scope,
  /** Messages in the chat that wait for an answer. */
  waiting: z.number(),
  problem: z
    .object({
      kind: z.enum([
        'unauthorized',
        'blocked',
        'conflict',
        'rate-limited',
        'unreachable',
        'undelivered',
        'other',
      ]),
      message: z.string(),
    })
    .nullable(),
});
export type TelegramStatus = z.infer<typeof TelegramStatus>;

const TelegramPairing = z.object({ url: z.string(), code: z.string(), expiresAt: z.number() });
export type TelegramPairing = z.infer<typeof TelegramPairing>;

const Token = z
  .string()
  .trim()
  .regex(/^\d{1,20}:[\w-]{1,200}$/, 'A bot token is digits, a colon and letters, from @BotFather');

export const telegram = {
  status: route('GET', '/telegram', 'The Telegram bot and its chat').output(TelegramStatus),

  watch: route('GET', '/telegram/events', 'The same, at each change').output(
    asyncIteratorObject(TelegramStatus),
  ),

  connect: route('PUT', '/telegram', 'Check a bot token, and use that bot')
    .input(
      z.object({
        token: Token,
        apiUrl: z.string().trim().max(500).optional().describe('A Bot API server of your own'),
      }),
    )
    .output(TelegramStatus),

  configure: route('PATCH', '/telegram', 'Choose the sessions for the chat')
    .input(z.object({ scope: Scope }))
    .output(TelegramStatus),

  pair: route(
    'POST',
    '/telegram/pairings',
    'A code that pairs one private chat, within five minutes',
  ).output(TelegramPairing),

  unpair: route('DELETE', '/telegram/chat', 'Forget the chat and any code').output(TelegramStatus),

  disconnect: route('DELETE', '/telegram', 'Forget the bot, with its token').output(TelegramStatus),
};
