import { createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { ORPCError } from '@orpc/server';
import { LIMITS } from '../../contract/limits.ts';
import { messageOf, textOr } from '../../core/format.ts';
import { inertJson } from '../../core/inert-json.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { isSameSecret, sha256 } from '../../node/identity.ts';
import { bearerToken } from '../http/admit.ts';
import { decodeBody } from '../http/decode-body.ts';
import { describeEvent, eventName, isFromOutsider, isWanted, readPayload } from './github.ts';
import { isTriggered, type NewRun } from './runs.ts';
import { PAUSED, type Scheduler } from './scheduler.ts';
import type { StoredTask } from './tasks.ts';

export const TRIGGER_PATH = '/triggers/';

/** A signature can be checked only after the whole body, so strangers share this much room. */
const UNREAD_BYTES = 3 * LIMITS.triggerBytes;

const refusal = (code: string, message: string) => new ORPCError(code, { message });
/** The same for a task that does not exist, so that it tells a stranger nothing. */
const wrongToken = () => refusal('UNAUTHORIZED', "Send this task's token as a bearer token.");
const wrongSignature = () =>
  refusal('UNAUTHORIZED', "X-Hub-Signature-256 must be made with this webhook's secret.");

export interface Receipt {
  /** `accepted`: the run is on disk, and starts when the task is free. */
  outcome: 'accepted' | 'repeat' | 'filtered' | 'ping';
  runId: string | null;
}

const OUTCOMES: Record<Receipt['outcome'], string> = {
  accepted: 'Accepted.',
  repeat: 'Dropped as a repeat.',
  filtered: 'Not among the chosen events.',
  ping: 'The address and the secret are right.',
};

const FROM_OUTSIDER = 'Dropped, because its author is not a collaborator or a member.';

function isSignedWith(secret: string, body: Buffer, signature: unknown): boolean {
  const expected = createHmac('sha256', secret).update(body).digest('hex');
  return isSameSecret(signature, `sha256=${expected}`);
}

/** `{"text": …}` stands for its text. Any other body is passed on as it is. */
function dataOf(body: Buffer): string | undefined {
  const text = decodeBody(body).replaceAll('\r\n', '\n').trim();
  if (text.length > LIMITS.triggerCharacters) {
    const message = `A trigger's text can have at most ${LIMITS.triggerCharacters} characters.`;
    throw refusal('PAYLOAD_TOO_LARGE', message);
  }
  if (/^(\{\s*\})?$/.test(text)) return undefined;
  try {
    // Parsing and printing it again would round long numbers, such as ids.
    const { text: inner, ...others } = JSON.parse(text) as { text?: unknown };
    const isPlain = typeof inner === 'string' && Object.keys(others).length === 0;
    return inertJson({ text: isPlain ? inner : text });
  } catch {
    return inertJson({ text });
  }
}

/** The two ways in for callers who are not signed in. Each can start its own task, and no more. */
export class Triggers {
  readonly #scheduler: Scheduler;
  #bytesInFlight = 0;

  constructor(scheduler: Scheduler) {
    this.#scheduler = scheduler;
  }

  /** A refusal is thrown as an `ORPCError`. */
  receive(path: string, request: IncomingMessage): Promise<Receipt> {
    if (request.method !== 'POST') throw refusal('METHOD_NOT_SUPPORTED', 'Send a POST.');
    const [, id = '', github] =
      /^([^/]+)(\/github)?\/?$/.exec(path.slice(TRIGGER_PATH.length)) ?? [];
    return github ? this.#fromGitHub(id, request) : this.#fromApi(id, request);
  }

  async #fromApi(id: string, request: IncomingMessage): Promise<Receipt> {
    const admitted = () => {
      const task = this.#scheduler.tasks.get(id);
      const hash = sha256(bearerToken(request) ?? '');
      if (!task?.tokenHash || !isSameSecret(hash, task.tokenHash)) throw wrongToken();
      return task;
    };
    admitted();
    const body = await this.#read(request);
    // Again, as it may have been revoked meanwhile.
    const task = admitted();
    const key = textOr(request.headers['idempotency-key']);
    const keys = key ? [`api:${sha256(key)}`] : [];
    const earlier = this.#scheduler.runs.recall(id, keys);
    if (!earlier)
      return this.#accept(task, { cause: 'api', text: dataOf(body) }, keys, sha256(body));
    if (earlier.digest === sha256(body)) return { outcome: 'repeat', runId: earlier.runId };
    throw refusal('UNPROCESSABLE_CONTENT', 'That Idempotency-Key came with another body before.');
  }

  async #fromGitHub(id: string, request: IncomingMessage): Promise<Receipt> {
    const { tasks } = this.#scheduler;
    const { headers } = request;
    const signature = headers['x-hub-signature-256'];
    if (!signature || !tasks.get(id)?.webhook) throw wrongSignature();
    const body = await this.#read(request);
    const task = tasks.get(id);
    const webhook = task?.webhook;
    if (!webhook || !isSignedWith(webhook.secret, body, signature)) throw wrongSignature();

    const payload = readPayload(body, headers['content-type']);
    const event = eventName(headers['x-github-event'], payload);
    const delivery = textOr(headers['x-github-delivery']);
    if (!delivery) throw badRequest('X-GitHub-Delivery must name the delivery.');
    const isBlocked = !webhook.anyAuthor && isFromOutsider(event, payload);
    const judge = (): Receipt => {
      if (event === 'ping') return { outcome: 'ping', runId: null };
      // The signature covers no header, so a replay can come under any delivery id.
      const keys = [`delivery:${sha256(delivery)}`, `body:${sha256(body)}`];
      const earlier = this.#scheduler.runs.recall(id, keys);
      if (earlier) return { outcome: 'repeat', runId: earlier.runId };
      if (isBlocked || !isWanted(webhook.events, event))
        return { outcome: 'filtered', runId: null };
      const run = { cause: 'github', event, text: describeEvent(event, payload) } as const;
      return this.#accept(task, run, keys, sha256(body));
    };
    const note = (outcome: string) =>
      tasks.change(id, { webhook: { ...webhook, last: { at: Date.now(), event, outcome } } });
    try {
      const receipt = judge();
      note(isBlocked && receipt.outcome === 'filtered' ? FROM_OUTSIDER : OUTCOMES[receipt.outcome]);
      return receipt;
    } catch (error) {
      note(messageOf(error));
      throw error;
    }
  }

  #accept({ id, paused }: StoredTask, run: NewRun, keys: string[], digest: string): Receipt {
    const { runs, starter } = this.#scheduler;
    const isFull = runs.open(id).filter(isTriggered).length >= LIMITS.waitingTriggers;
    if (paused || isFull) {
      const reason = paused ? PAUSED : `${LIMITS.waitingTriggers} triggers were waiting already.`;
      runs.addSkipped(id, { ...run, text: undefined }, reason);
      throw paused ? conflict(reason) : refusal('TOO_MANY_REQUESTS', reason);
    }
    const runId = runs.addTriggered(id, run, keys, digest);
    void starter.serve(id);
    return { outcome: 'accepted', runId };
  }

  async #read(request: IncomingMessage): Promise<Buffer> {
    const tooLarge = () =>
      refusal('PAYLOAD_TOO_LARGE', `A trigger can have at most ${LIMITS.triggerBytes / 1e6} MB.`);
    if (Number(request.headers['content-length']) > LIMITS.triggerBytes) throw tooLarge();
    const chunks: Buffer[] = [];
    let bytes = 0;
    try {
      // The connection must outlive a refusal, to carry it.
      for await (const chunk of request.iterator({
        destroyOnReturn: false,
      }) as AsyncIterable<Buffer>) {
        bytes += chunk.length;
        this.#bytesInFlight += chunk.length;
        if (bytes > LIMITS.triggerBytes) throw tooLarge();
        if (this.#bytesInFlight > UNREAD_BYTES) {
          throw refusal('TOO_MANY_REQUESTS', 'Too many large triggers are arriving at once.');
        }
        chunks.push(chunk);
      }
    } finally {
      this.#bytesInFlight -= bytes;
      request.resume();
    }
    return Buffer.concat(chunks);
  }
}
