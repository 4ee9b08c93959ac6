import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Answer, Outcome, PendingRequest } from '../../contract/requests.ts';
import { answerProblem } from '../../core/answers.ts';
import { formatDuration } from '../../core/format.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { LongTimer } from '../../node/long-timer.ts';
import type { Ask } from '../claude/asks.ts';

interface Waiting {
  request: PendingRequest;
  askedAt: number;
  timer: LongTimer;
  resolve(answer: Answer): void;
}

const REFUSALS: Record<PendingRequest['kind'], string> = {
  permission: 'The user denied this.',
  question: 'The user declined to answer.',
  plan: 'The user did not approve the plan.',
  elicitation: 'The user declined.',
};

const OUTCOMES = { allow: 'allowed', deny: 'denied', answer: 'answered' } as const;

const REMEMBERED_ANSWERS = 50;

/** One session's requests that wait for a person. Each is settled once. */
export class Approvals {
  readonly #waiting = new Map<string, Waiting>();
  readonly #answered = new Map<string, Answer>();
  readonly #timeoutSeconds: () => number;
  readonly #onChange: (request: PendingRequest, outcome: Outcome) => void;

  constructor(
    timeoutSeconds: () => number,
    onChange: (request: PendingRequest, outcome: Outcome) => void,
  ) {
    this.#timeoutSeconds = timeoutSeconds;
    this.#onChange = onChange;
  }

  /** Oldest first. */
  get pending(): PendingRequest[] {
    return [...this.#waiting.values()].map((each) => each.request);
  }

  knows(id: string): boolean {
    return this.#waiting.has(id) || this.#answered.has(id);
  }

  ask({ signal, insistent: _, ...fields }: Ask): Promise<Answer> {
    if (signal.aborted) return Promise.resolve({ type: 'deny', reason: 'Interrupted.' });
    return new Promise((resolve) => {
      const request = { ...fields, id: randomUUID(), expiresAt: null };
      const waiting = { request, askedAt: Date.now(), timer: new LongTimer(), resolve };
      this.#waiting.set(request.id, waiting);
      signal.addEventListener('abort', () => this.#withdraw(request.id));
      this.#arm(waiting);
    });
  }

  /** `before` runs only for the answer that wins. */
  settle(id: string, answer: Answer, before: (request: PendingRequest) => void): void {
    const request = this.#waiting.get(id)?.request;
    if (!request) {
      if (isDeepStrictEqual(this.#answered.get(id), answer)) return;
      throw conflict('That request has been answered already, or is no longer asked.');
    }
    const problem = answerProblem(request, answer);
    if (problem) throw badRequest(problem);
    before(request);
    this.#answered.set(id, answer);
    const [oldest] = this.#answered.keys();
    if (oldest && this.#answered.size > REMEMBERED_ANSWERS) this.#answered.delete(oldest);
    if (answer.type !== 'deny') return this.#finish(id, answer, OUTCOMES[answer.type]);
    const words = answer.reason?.trim() ? ` They said: ${answer.reason.trim()}` : '';
    this.#finish(id, { type: 'deny', reason: REFUSALS[request.kind] + words }, OUTCOMES.deny);
  }

  /** After the timeout setting changed. */
  rearm(): void {
    for (const waiting of this.#waiting.values()) this.#arm(waiting);
  }

  withdrawAll(): void {
    for (const id of this.#waiting.keys()) this.#withdraw(id);
  }

  #withdraw(id: string): void {
    this.#finish(id, { type: 'deny', reason: 'Interrupted.' }, 'withdrawn');
  }

  #arm(waiting: Waiting): void {
    const { request, askedAt, timer } = waiting;
    const timeoutMs = request.kind === 'permission' ? this.#timeoutSeconds() * 1000 : 0;
    const expiresAt = timeoutMs > 0 ? askedAt + timeoutMs : null;
    const reason = `The request for approval timed out after ${formatDuration(timeoutMs)} with no answer, so the tool did not run.`;
    waiting.request = { ...request, expiresAt };
    timer.set(expiresAt, () => this.#finish(request.id, { type: 'deny', reason }, 'timed-out'));
    this.#onChange(waiting.request, 'pending');
  }

  #finish(id: string, answer: Answer, outcome: Outcome): void {
    const waiting = this.#waiting.get(id);
    if (!waiting) return;
    this.#waiting.delete(id);
    waiting.timer.clear();
    waiting.resolve(answer);
    this.#onChange(waiting.request, outcome);
  }
}
