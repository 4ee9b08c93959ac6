import { ORPCError, wrapAsyncIteratorPreservingEventMeta } from '@orpc/client';
import type { AnyProcedureContract } from '@orpc/contract';
import { type ContractedRouter, implement } from '@orpc/server';
import { apiContract, workContract } from '../../contract/index.ts';
import { Session } from '../../contract/sessions.ts';
import { unavailable } from '../../node/errors.ts';
import type { CallContext } from '../auth/caller.ts';
import type { Hub } from '../hub.ts';

export const os = implement(apiContract).$context<CallContext>();
/** For the session list, which is long, and whose rows were checked as they arrived. */
export const unchecked = os.$config({ disableOutputValidation: true });

type RoutedInput = { id?: string; host?: string };
type Call = (input: unknown, options: { signal?: AbortSignal }) => Promise<unknown>;

/** After these a session is in use again, and so leaves the archive. */
const STARTS_WORK = new Set(['messages.send', 'messages.sendNow', 'goals.set', 'goals.resume']);

/** A stream that is cut along with its host's link ends in the error after which clients try again. */
const resumable = (stream: AsyncIterableIterator<unknown>) =>
  wrapAsyncIteratorPreservingEventMeta(stream, {
    mapError: (error) => (error instanceof ORPCError ? error : unavailable('The host went away.')),
  });

/** Each procedure of a domain, passed on. The contract checks what goes and what comes back. */
export function forwarded<Domain extends keyof typeof workContract>(hub: Hub, domain: Domain) {
  const entries = Object.entries(workContract[domain] as Record<string, AnyProcedureContract>);
  const procedures = entries.map(([name, contract]) => [
    name,
    implement(contract).handler(async ({ input, signal }) => {
      const routed = await hub.route(input as RoutedInput);
      const calls = routed.client[domain] as unknown as Record<string, Call>;
      const output = await calls[name]?.(routed.input, { signal });
      if (STARTS_WORK.has(`${domain}.${name}`)) hub.sessions.unarchive(routed.input.id ?? '');
      if (output instanceof Object && Symbol.asyncIterator in output) {
        return resumable(output as AsyncIterableIterator<unknown>);
      }
      const isSession = contract['~orpc'].outputSchemas?.[0] === Session;
      return isSession ? routed.link.own(output as Session) : output;
    }),
  ]);
  return Object.fromEntries(procedures) as ContractedRouter<
    (typeof workContract)[Domain],
    CallContext
  >;
}
