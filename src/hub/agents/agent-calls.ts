import { setTimeout as sleep } from 'node:timers/promises';
import { ORPCError } from '@orpc/server';
import * as z from 'zod';
import {
  AGENT_CALLS,
  AGENT_TOOLS,
  type AgentCallName,
  type AgentInput,
  fullToolName,
  toolsOf,
} from '../../contract/agent-tools.ts';
import { type AgentAnswer, AgentCall } from '../../contract/agents.ts';
import { getErrorStatus } from '../../contract/error-statuses.ts';
import type { HostClient } from '../../contract/index.ts';
import { LIMITS } from '../../contract/limits.ts';
import { messageOf } from '../../core/format.ts';
import { isUnavailable, notFound } from '../../node/errors.ts';
import { log, logFailure } from '../../node/log.ts';
import { TurnsByKey } from '../../node/turns.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Hub } from '../hub.ts';
import { notYet } from '../machines/greet.ts';
import type { HostLink } from '../machines/host-link.ts';
import { plannedSession, sessionIdFor } from '../waiting/stand-in.ts';
import { takeApproval } from './approvals.ts';
import { Chatter } from './chatter.ts';
import type { CallingSession } from './reach.ts';

export interface Call<Name extends AgentCallName> {
  /** A UUID that is the same for a repeat. Make it the id of whatever the call makes. */
  id: string;
  caller: CallingSession;
  input: AgentInput<Name>;
  itemId: string | null;
  /** The last message that the caller took up. */
  messageId?: string | null | undefined;
  hops: number;
  /** Ends the call, unless a person has allowed it. Call it before anything is changed. */
  needApproval(reason: string): void;
}

/** What it returns or throws is what Claude reads. A call can come again, and must not act twice. */
type Handler<Name extends AgentCallName> = (call: Call<Name>) => string | Promise<string>;

class ApprovalNeeded extends Error {}

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 30_000;
/** What a call costs to work on, however short it is. */
const CALL_OVERHEAD = 50_000;

/** Only a refusal in so many words is final. A full disk or a busy host can pass. */
const mayPass = (error: unknown) =>
  isUnavailable(error) ||
  !(error instanceof ORPCError || error instanceof z.ZodError) ||
  (error instanceof ORPCError && getErrorStatus(String(error.code)) >= 500) ||
  messageOf(error) === notYet().message;

/** Answers what sessions ask of the hub. A host is believed only about its own. */
export class AgentCalls {
  readonly chatter = new Chatter();
  readonly #hub: Hub;
  readonly #handlers = new Map<string, Handler<never>>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  handle<Name extends AgentCallName>(name: Name, handler: Handler<Name>): void {
    this.#handlers.set(name, handler);
  }

  /** Lasts as long as the link does. What is left unanswered comes again with the next. */
  async follow(link: HostLink, client: HostClient, closed?: Promise<void>): Promise<void> {
    const lost = new AbortController();
    void closed?.then(() => lost.abort());
    /** A session's posted calls are handled in order. */
    const turns = new TurnsByKey<string>();
    const answered = new Wakeup();
    let load = 0;
    try {
      for await (const claimed of await client.agents.calls({})) {
        const { data: call, error } = AgentCall.safeParse(claimed);
        if (error) log(`The host ${link.name} made a call that is none:`, error.message);
        if (!call) continue;
        const serve = () => this.#serve(link, client, call, lost.signal);
        const served = call.isPosted ? turns.take(call.sessionId, serve) : serve();
        const size = JSON.stringify(call).length + CALL_OVERHEAD;
        load += size;
        void served.catch(logFailure(`Answering ${call.name}`)).then(() => {
          load -= size;
          answered.notify();
        });
        await answered.until(() => load <= LIMITS.agentCallCharacters, lost.signal);
      }
    } finally {
      lost.abort();
    }
  }

  async #serve(link: HostLink, client: HostClient, call: AgentCall, lost: AbortSignal) {
    const reply = (outcome: AgentAnswer['outcome'], text: string) =>
      client.agents.answer({ outcome, text, callId: call.callId });
    for (let failures = 0; !lost.aborted && !this.#hub.isStopping; failures++) {
      try {
        return await reply('ok', await this.#run(link, client, call));
      } catch (error) {
        if (lost.aborted || this.#hub.isStopping) break;
        if (error instanceof ApprovalNeeded) return reply('ask', error.message);
        if (call.isPosted && failures === 0) log(`The call ${call.name} failed:`, messageOf(error));
        if (!call.isPosted || !mayPass(error)) return reply('failed', messageOf(error));
      }
      const restMs = Math.min(FIRST_RETRY_MS * 2 ** failures, MAX_RETRY_MS);
      await sleep(restMs, undefined, { signal: lost }).catch(() => {});
    }
    return undefined;
  }

  async #run(link: HostLink, client: HostClient, call: AgentCall): Promise<string> {
    const { name, itemId, messageId, hops } = call;
    const handler = this.#handlers.get(name);
    if (!handler) throw notFound(`This version of Ropewalk has no ${name}.`);
    await this.#hub.hosts.untilListed();
    const caller = await this.#callerOf(link, client, call);
    const hasIt = toolsOf(caller.role ?? undefined).some(([tool]) => tool === name);
    if (name in AGENT_TOOLS && !hasIt) throw notFound(`This session has no ${name}.`);

    const input = AGENT_CALLS[name as AgentCallName].input.parse(call.input) as never;
    const id = sessionIdFor(`${link.name} ${call.callId}`);
    const needApproval = (reason: string) => {
      const shown = { tool: fullToolName(name), input: call.input, reason };
      if (!takeApproval(this.#hub, caller.id, id, shown)) throw new ApprovalNeeded(reason);
    };
    const isLimited = this.#hub.limitedTurns.isLimited(caller.id, messageId);
    return handler({
      id,
      caller: { ...caller, isLimited },
      input,
      itemId,
      messageId,
      hops,
      needApproval,
    });
  }

  /** From its host: the list can be a moment behind, and its mode decides what it may do. */
  async #callerOf(link: HostLink, client: HostClient, { sessionId: id, isPosted }: AgentCall) {
    try {
      return link.own(await client.sessions.get({ id }));
    } catch (error) {
      const isGone = error instanceof ORPCError && error.code === 'NOT_FOUND';
      if (!isPosted || !isGone) throw error;
      return link.vetted(plannedSession(id, link.name, { cwd: '/', title: 'A deleted session' }));
    }
  }
}
