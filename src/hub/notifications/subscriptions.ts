import type { Role } from '../../contract/choices.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { NewSubscription, Subscription } from '../../contract/notifications.ts';
import type { Database } from '../../node/database.ts';
import { badRequest, oneByPrefix } from '../../node/errors.ts';
import { sha256 } from '../../node/identity.ts';
import type { Caller } from '../auth/caller.ts';
import { areUsable } from './encrypt.ts';
import { endpointProblem } from './endpoint.ts';

interface Progress extends Pick<Subscription, 'lastSentAt' | 'problem'> {
  /** Notifications up to this `seq` need no more pushing. */
  position: number;
  failures: number;
  notBefore: number;
}

interface Details extends Omit<NewSubscription, 'replaces'>, Progress {}

export interface Subscriber extends Details {
  id: string;
  deviceId: string | null;
  device: string | null;
  role: Role;
}

type Row = Omit<Subscriber, keyof Details> & { json: string };

const SELECT = `
  SELECT s.id, s.json, s.device_id AS deviceId, d.name AS device, coalesce(d.role, 'owner') AS role
  FROM push_subscriptions s LEFT JOIN devices d ON d.id = s.device_id
  WHERE d.id IS NOT NULL OR s.device_id IS NULL ORDER BY s.rowid`;

export function describeSubscriber(subscriber: Subscriber): Subscription {
  const { id, device, endpoint, kinds, lastSentAt, problem } = subscriber;
  return { id, device, service: new URL(endpoint).host, kinds, lastSentAt, problem };
}

/** Where pushes go. A subscription lasts no longer than the token that made it. */
export class Subscriptions {
  readonly #db: Database;
  readonly #tokenHash: string;

  constructor(db: Database, installToken: string) {
    this.#db = db;
    this.#tokenHash = sha256(installToken);
    const sql = 'DELETE FROM push_subscriptions WHERE device_id IS NULL AND token_hash != ?';
    db.run(sql, this.#tokenHash);
  }

  all(): Subscriber[] {
    const rows = this.#db.all<Row>(SELECT);
    return rows.map(({ json, ...row }) => ({ ...(JSON.parse(json) as Details), ...row }));
  }

  get(id: string): Subscriber | undefined {
    return this.all().find((each) => each.id === id);
  }

  of({ role, deviceId }: Caller): Subscriber[] {
    return this.all().filter((each) => role === 'owner' || each.deviceId === deviceId);
  }

  named(caller: Caller, prefix: string): Subscriber {
    const none = `No push subscription has the id "${prefix}".`;
    return oneByPrefix(this.of(caller), prefix, { several: 'subscriptions', none });
  }

  /** A new one starts at `position`. A changed one goes on from where it was. */
  save(caller: Caller, { replaces, ...wanted }: NewSubscription, position: number): Subscriber {
    const problem = endpointProblem(wanted.endpoint);
    if (problem) throw badRequest(problem);
    if (!areUsable(wanted.keys)) {
      throw badRequest('The keys must be a P-256 point and a 16-byte secret, in base64url.');
    }
    const id = sha256(wanted.endpoint).slice(0, 16);
    const own = this.all().filter(({ deviceId }) => deviceId === caller.deviceId);
    const same = own.find((each) => each.id === id);
    const replaced = own.find((each) => each.id === replaces);
    if (!same && !replaced && own.length >= LIMITS.pushSubscriptions) {
      throw badRequest(`A device can have at most ${LIMITS.pushSubscriptions} push subscriptions.`);
    }
    const details: Details = {
      ...wanted,
      position: (same ?? replaced)?.position ?? position,
      failures: same?.failures ?? 0,
      notBefore: same?.notBefore ?? 0,
      lastSentAt: same?.lastSentAt ?? null,
      problem: same?.problem ?? null,
    };
    this.#db.transaction(() => {
      if (replaced) this.remove(replaced.id);
      const values = [id, caller.deviceId, this.#tokenHash, JSON.stringify(details)];
      this.#db.run('INSERT OR REPLACE INTO push_subscriptions VALUES (?, ?, ?, ?)', ...values);
    });
    return this.named(caller, id);
  }

  note(id: string, change: Partial<Progress>): void {
    const sql = 'SELECT json FROM push_subscriptions WHERE id = ?';
    const stored = this.#db.get<{ json: string }>(sql, id);
    if (!stored) return;
    const json = JSON.stringify({ ...(JSON.parse(stored.json) as Details), ...change });
    this.#db.run('UPDATE push_subscriptions SET json = ? WHERE id = ?', json, id);
  }

  remove(id: string): void {
    this.#db.run('DELETE FROM push_subscriptions WHERE id = ?', id);
  }
}
