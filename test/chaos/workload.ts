import { randomUUID } from 'node:crypto';
import { isTransient, untilAnswered } from '../../src/client/retry.ts';
import type { World } from '../rig/world.ts';
import type { Client } from './clients.ts';
import type { Dice } from './dice.ts';
import { type Blow, type Job, type Ledger, type Sent, textOf } from './ledger.ts';
import type { ChaosPage } from './page.ts';

export interface Stage {
  world: World;
  ledger: Ledger;
  dice: Dice;
  /** The sessions that users write to. */
  ids: string[];
  clients: Client[];
  page?: ChaosPage;
}

const JOBS: Job[] = ['say', 'say', 'stream', 'stream', 'tool', 'tool', 'linger'];
/** Long enough for the call that sets the time to arrive first, on most tries. */
const DUE_IN_MS = 2000;

export type Workload = ReturnType<typeof createWorkload>;

/** What users do. Nothing here waits: each call goes on by itself until it is answered. */
export function createWorkload({ world, ledger, dice, ids, clients, page }: Stage) {
  const calls = new Set<Promise<unknown>>();
  const tasks: string[] = [];

  function track(subject: string, call: Promise<unknown>) {
    const tracked = call
      .catch((error) => ledger.violations.push({ check: 'calls', subject, detail: `${error}` }))
      .finally(() => calls.delete(tracked));
    calls.add(tracked);
  }

  function nextMessage(prefix: string, job: Job, where: string) {
    const token = `${prefix}${ledger.sent.length}`;
    const sent: Sent = { token, at: Date.now(), isAccepted: false };
    ledger.sent.push(sent);
    ledger.note(`send: ${token} ${job} to ${where}`);
    return { sent, text: textOf(token, job) };
  }

  async function send({ api }: Client, id: string, job: Job, isSteered = false) {
    const { sent, text } = nextMessage('m', job, id);
    const messageId = randomUUID();
    setImmediate(() => ledger.moments.emit('sending', id));
    await untilAnswered(() => api.messages.send({ id, messageId, text }));
    Object.assign(sent, { isAccepted: true, isSteered });
    if (!isSteered) return;
    await untilAnswered(() => api.messages.sendNow({ id, messageId })).catch((error) => {
      // Stop came first.
      if (error.code !== 'CONFLICT') throw error;
    });
  }

  async function schedule({ api }: Client, isTimed: boolean) {
    const { sent, text } = nextMessage('s', dice.pick<Job>(['stream', 'tool']), 'a schedule');
    const [commandId, runId] = [randomUUID(), randomUUID()];
    const task = { commandId, name: sent.token, prompt: text, cwd: world.project, timeZone: 'UTC' };
    const inAMoment = () => new Date(Date.now() + DUE_IN_MS).toISOString().slice(0, 19);
    const when = () => (isTimed ? ({ kind: 'once', at: inAMoment() } as const) : undefined);
    const made = await untilAnswered(() => api.schedules.create({ ...task, when: when() })).catch(
      (error) => {
        if (!error.message.includes('has passed')) throw error;
      },
    );
    if (!made) return;
    tasks.push(made.id);
    const waitMs = (made.nextRunAt ?? 0) - Date.now();
    setTimeout(() => ledger.moments.emit('a run is due'), Math.max(waitMs, 0));
    if (!isTimed)
      await untilAnswered(() => api.schedules.run({ schedule: made.id, commandId: runId }));
    sent.isAccepted = true;
  }

  /** Stop has no id, so it is not repeated; one that got no answer may still arrive. */
  async function stop({ api }: Client, id: string) {
    const blow: Blow = { kind: 'stop', sessionId: id, from: Date.now(), until: Infinity };
    ledger.blows.push(blow);
    ledger.note(`stop: ${id}`);
    try {
      await api.sessions.interrupt({ id });
      blow.until = Date.now();
    } catch (error) {
      if (!isTransient(error)) throw error;
    }
  }

  async function type(job: Job) {
    const { sent, text } = nextMessage('m', job, 'the page');
    await page.say(text);
    sent.isAccepted = true;
  }

  const unstalled = () => dice.pick(clients.filter(({ proxy }) => !proxy.isStalled)) ?? clients[0];

  /** The one that will start on a message soonest, by a client's list. */
  function readiest({ list }: Client) {
    const first = dice.below(ids.length);
    const delayOf = (id: string) => {
      const { queued = 0, state, pid } = list.get(id) ?? {};
      return 2 * queued + (state === 'working' || state === 'needs-you' ? 2 : 0) + (pid ? 0 : 1);
    };
    return [...ids.slice(first), ...ids].sort((a, b) => delayOf(a) - delayOf(b))[0];
  }

  return {
    /** Something at random, through any client, stalled or not. */
    stir() {
      const [client, id, job] = [dice.pick(clients), dice.pick(ids), dice.pick(JOBS)];
      const choice = dice.below(12);
      if (choice === 0 && page) return track('typing', type(job));
      track(`send to ${id}`, send(client, id, job));
      if (choice === 1) track(`stop of ${id}`, stop(client, id));
      if (choice === 2) track(`steering of ${id}`, send(client, id, 'say', true));
      if (choice === 3) track(`send to ${id}`, send(dice.pick(clients), id, dice.pick(JOBS)));
    },
    ask(job: Job, id?: string) {
      const client = unstalled();
      track(`send of ${job}`, send(client, id ?? readiest(client), job));
    },
    schedule: (isTimed: boolean) => track('schedule', schedule(unstalled(), isTimed)),
    get openCalls() {
      return calls.size;
    },
    /** There is a limit to their number. Call it once their runs have been checked. */
    async removeTasks() {
      for (const schedule of tasks.splice(0)) await world.api.schedules.remove({ schedule });
    },
  };
}
