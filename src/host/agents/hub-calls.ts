import { randomUUID } from 'node:crypto';
import type { AgentAnswer, AgentCall } from '../../contract/agents.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Database } from '../../node/database.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { SessionRecord } from '../sessions/record.ts';

type Draft = Pick<AgentCall, 'sessionId' | 'name' | 'input'> & Partial<AgentCall>;

type Routing = Pick<SessionRecord, 'briefing' | 'isBriefedByDialled' | 'isDrivenByDialled'>;

interface Open {
  call: AgentCall;
  /** It is for the hub that this computer dials, and not for its own. */
  dialled: boolean;
  /** A hub has been told of it. */
  isTaken?: boolean;
  resolve?(answer: AgentAnswer): void;
}

const complete = (draft: Draft, isPosted: boolean): AgentCall => ({
  callId: randomUUID(),
  itemId: null,
  hops: 0,
  ...draft,
  isPosted,
});

/** Only the hub that briefed a session knows its kin. Otherwise it answers whoever spoke last. */
function isForDialled(routing: Routing | undefined, isPosted: boolean): boolean {
  if (routing?.isBriefedByDialled) return true;
  return !(isPosted && routing?.briefing) && Boolean(routing?.isDrivenByDialled);
}

const unanswered = ({ isTaken }: Open): AgentAnswer => ({
  outcome: 'failed',
  text: isTaken
    ? "Ropewalk's hub took this, but has not answered. It may have been done: check before you repeat it."
    : "Ropewalk's hub cannot be reached, so nothing was done.",
});

/** What this host's sessions want of the hub. Each call waits until its hub has answered it. */
export class HubCalls {
  readonly #db: Database;
  readonly #routingOf: (sessionId: string) => Routing | undefined;
  readonly #open = new Map<string, Open>();
  readonly #changed = new Wakeup();

  constructor(db: Database, routingOf: (sessionId: string) => Routing | undefined) {
    this.#db = db;
    this.#routingOf = routingOf;
    for (const row of db.all<{ call: string }>('SELECT call FROM hub_calls ORDER BY rowid')) {
      const open = JSON.parse(row.call) as Open;
      this.#open.set(open.call.callId, open);
    }
  }

  /** For a caller that waits, though not for ever. It rejects when `signal` aborts. */
  async ask(draft: Draft, signal: AbortSignal): Promise<AgentAnswer> {
    signal.throwIfAborted();
    const own = [...this.#open.values()].filter(({ call }) => call.sessionId === draft.sessionId);
    if (own.length >= LIMITS.openAgentCalls) {
      throw new Error(`A session can wait for at most ${LIMITS.openAgentCalls} calls at once.`);
    }
    const open = this.#addressed(complete(draft, false));
    const over = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise((resolve, reject) => {
        open.resolve = resolve;
        timer = setTimeout(() => resolve(unanswered(open)), LIMITS.hubPatienceSeconds * 1000);
        const callOff = () => reject(new Error('It was called off.'));
        signal.addEventListener('abort', callOff, { signal: over.signal });
        this.#add(open);
      });
    } finally {
      clearTimeout(timer);
      over.abort();
      this.#open.delete(open.call.callId);
    }
  }

  /** For what must arrive whatever happens. Commit it together with its cause. */
  post(draft: Draft): void {
    const open = this.#addressed(complete(draft, true));
    this.#db.run('INSERT INTO hub_calls VALUES (?, ?)', open.call.callId, JSON.stringify(open));
    this.#add(open);
  }

  answer(callId: string, answer: AgentAnswer, dialled = false): void {
    const open = this.#open.get(callId);
    if (open?.dialled !== dialled) return;
    if (open.call.isPosted) this.#db.run('DELETE FROM hub_calls WHERE id = ?', callId);
    this.#open.delete(callId);
    open.resolve?.(answer);
    this.#changed.notify();
  }

  /** Until the hub has answered all that was posted for a session, or `signal` aborts. */
  async untilAnswered(sessionId: string, signal: AbortSignal): Promise<void> {
    const isOwed = ({ call }: Open) => call.isPosted && call.sessionId === sessionId;
    await this.#changed.until(() => ![...this.#open.values()].some(isOwed), signal);
  }

  /** Each open call for one of the two hubs once, oldest first. */
  async *watch(signal: AbortSignal | undefined, dialled = false): AsyncGenerator<AgentCall> {
    const told = new WeakSet<Open>();
    for await (const all of this.#changed.follow(() => this.#open.values(), signal)) {
      for (const open of all) {
        if (told.has(open) || open.dialled !== dialled) continue;
        told.add(open);
        open.isTaken = true;
        yield open.call;
      }
    }
  }

  #addressed(call: AgentCall): Open {
    return { call, dialled: isForDialled(this.#routingOf(call.sessionId), call.isPosted) };
  }

  #add(open: Open): void {
    this.#open.set(open.call.callId, open);
    this.#changed.notify();
  }
}
