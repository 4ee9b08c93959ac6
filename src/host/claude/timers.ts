import * as z from 'zod';
import type { Timer } from '../../contract/sessions.ts';
import { cut } from '../../core/format.ts';

export const MAX_TIMERS = 100;
/** Above Claude Code's own limit of 1,000 and its truncation marker. */
const MAX_PROMPT_CHARACTERS = 1100;
const MAX_TIMESTAMP = Date.UTC(3000, 0);

/** `next_fire_at` is missing from the SDK's types. A sandbox can send any value. */
const SessionCron = z.object({
  id: z.string().max(100),
  prompt: z.string().catch(''),
  recurring: z.boolean().catch(false),
  next_fire_at: z.number().min(0).max(MAX_TIMESTAMP).nullable().catch(null),
});

/** Parses the `session_crons` of a Stop hook's input. Undefined if it has no valid list. */
export function parseTimers(sessionCrons: unknown): Timer[] | undefined {
  const crons = z.array(SessionCron).safeParse(sessionCrons).data?.slice(0, MAX_TIMERS);
  return crons?.map(({ id, prompt, recurring, next_fire_at: nextFireAt }) => ({
    id,
    prompt: cut(prompt, MAX_PROMPT_CHARACTERS),
    recurring,
    nextFireAt,
  }));
}
