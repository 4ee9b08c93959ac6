import type { AnyProcedureContract } from '@orpc/contract';
import type { ZodType } from 'zod';
import { slashCommandIn } from '../../core/slash-command.ts';
import { describeInputIssues } from '../../core/validation-errors.ts';
import { badRequest, forbidden } from '../../node/errors.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { sessionMadeBy } from '../sessions/record.ts';
import type { Offer } from './offer.ts';
import { type AnyRule, RULES, trustItThere } from './rules.ts';

/** What means the same in every procedure that has it. */
interface Named {
  id?: string;
  commandId?: string;
  cwd?: string;
  extraDirs?: string[];
  folders?: string[];
  mode?: string;
  sandbox?: unknown;
  text?: string;
  trust?: boolean;
}

/** Claude Code's commands that change the user's settings, or reach another folder. */
const REACHING_COMMANDS = new Set(['config', 'settings', 'permissions', 'add-dir', 'cd']);

function checkNamed(offer: Offer, procedure: string, input: Named): void {
  const { id, commandId, cwd, extraDirs = [], folders = [] } = input;
  const session = id === undefined ? undefined : offer.session(id);
  // A repeated command answers with the session that it made, wherever that is.
  const made = commandId && sessionMadeBy(offer.host.db, commandId);
  if (made) offer.session(made);
  const named = [...(cwd === undefined ? [] : [cwd]), ...extraDirs, ...folders];
  // This one searches inside a cloud session's sandbox.
  const isInside = procedure === 'folders.findFiles' && session?.sandbox && cwd === session.cwd;
  if (!isInside) for (const folder of named) offer.assertCovers(folder);

  if (input.mode === 'bypassPermissions' && !(input.sandbox ?? session?.sandbox)) {
    throw forbidden('Bypassing permissions can be chosen only on that computer itself.');
  }
  const command = slashCommandIn(input.text);
  if (command && REACHING_COMMANDS.has(command)) {
    throw forbidden(`/${command} works only on that computer itself.`);
  }
  if (input.trust && !offer.host.trust.covers(named.map(resolveFolder))) throw trustItThere();
}

/** A session can leave the connected folders while it is being watched. */
async function* whileOffered(stream: AsyncIterable<unknown>, assert: () => void) {
  for await (const event of stream) {
    assert();
    yield event;
  }
}

interface Call {
  path: readonly string[];
  input: unknown;
  procedure: AnyProcedureContract;
}

/** An interceptor for the hub that this computer dials. What has no rule is refused. */
export function gate(offer: Offer) {
  return async <Given extends Call>({
    next,
    ...call
  }: Given & { next: (call?: Given) => Promise<unknown> }): Promise<unknown> => {
    const procedure = call.path.join('.');
    const rule = (RULES as Record<string, AnyRule | undefined>)[procedure];
    if (!rule) throw forbidden('This can be done only on that computer itself.');
    const schema = call.procedure['~orpc'].inputSchemas?.[0] as ZodType<Named> | undefined;
    const parsed = schema?.safeParse(call.input);
    if (parsed?.error) throw badRequest(describeInputIssues(parsed.error.issues));
    const input = parsed?.data ?? {};
    checkNamed(offer, procedure, input);

    const pass = (passed: object = input) =>
      next({ ...call, input: { ...passed, trust: undefined } } as unknown as Given);
    const output = await rule(offer, input, pass);
    const { id } = input;
    const isStream = output instanceof Object && Symbol.asyncIterator in output;
    if (id === undefined || !isStream) return output;
    return whileOffered(output as AsyncIterable<unknown>, () => offer.session(id));
  };
}
