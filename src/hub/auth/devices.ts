import { randomUUID } from 'node:crypto';
import type { Role } from '../../contract/choices.ts';
import type { Device } from '../../contract/remote.ts';
import type { Database } from '../../node/database.ts';
import { oneByPrefix } from '../../node/errors.ts';
import { newSecret, sha256 } from '../../node/identity.ts';
import { logFailure } from '../../node/log.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Caller } from './caller.ts';
import { deviceName } from './device-name.ts';
import { PairingCodes } from './pairing-codes.ts';

interface Invitation {
  deviceId: string;
  role: Role;
  name: string | undefined;
}

const SEEN_EVERY_MS = 60_000;

const SELECT =
  'SELECT id, name, role, paired_at AS pairedAt, last_seen_at AS lastSeenAt FROM devices';

/** Paired devices. Each has a token of its own, of which only the hash is stored. */
export class Devices {
  readonly changed = new Wakeup();
  readonly #db: Database;
  readonly #invitations = new PairingCodes<Invitation>();
  /** By device: how to cut each of its open connections. */
  readonly #connections = new Map<string, Set<() => void>>();

  constructor(db: Database) {
    this.#db = db;
  }

  all(): Device[] {
    return this.#db
      .all<Omit<Device, 'connected'>>(`${SELECT} ORDER BY paired_at`)
      .map((device) => ({ ...device, connected: this.#connections.has(device.id) }));
  }

  get(prefix: string): Device {
    const none = `No device has the id "${prefix}". \`ropewalk device ls\` lists them.`;
    return oneByPrefix(this.all(), prefix, { several: 'devices', none });
  }

  invite(role: Role, name: string | undefined) {
    const invitation = { deviceId: randomUUID(), role, name };
    return { ...invitation, ...this.#invitations.issue(invitation) };
  }

  withdraw(deviceId: string): void {
    this.#invitations.withdraw((each) => each.deviceId === deviceId);
  }

  isPairingCode(typed: string): boolean {
    return this.#invitations.find(typed) !== undefined;
  }

  /** A new device's token, the first time only. */
  redeem(typed: string, userAgent: string | undefined): string | undefined {
    const invitation = this.#invitations.redeem(typed);
    if (!invitation) return undefined;
    const { deviceId, role, name = deviceName(userAgent) } = invitation;
    const token = newSecret();
    const sql = 'INSERT INTO devices VALUES (?1, ?2, ?3, ?4, ?5, ?5)';
    this.#db.run(sql, deviceId, name, role, sha256(token), Date.now());
    this.changed.notify();
    return token;
  }

  identify(token: string): Caller | undefined {
    const sql = 'SELECT id AS deviceId, role FROM devices WHERE token_hash = ?';
    return this.#db.get(sql, sha256(token));
  }

  /** `cut` is called if the device is revoked. Call the result when the connection closes. */
  hold({ deviceId }: Caller, cut: () => void): () => void {
    if (deviceId === null) return () => {};
    const open = this.#connections.get(deviceId) ?? new Set();
    this.#connections.set(deviceId, open.add(cut));
    this.#noteSeen(deviceId);
    return () => {
      if (open.delete(cut) && open.size === 0) this.#connections.delete(deviceId);
      this.#noteSeen(deviceId);
    };
  }

  rename(prefix: string, name: string): Device {
    const device = { ...this.get(prefix), name };
    this.#db.run('UPDATE devices SET name = ? WHERE id = ?', name, device.id);
    this.changed.notify();
    return device;
  }

  revoke(prefix: string): Device {
    const device = this.get(prefix);
    this.#db.run('DELETE FROM devices WHERE id = ?', device.id);
    // A stolen owner's device may have made itself a way back in.
    if (device.role === 'owner') this.#invitations.withdraw();
    for (const cut of this.#connections.get(device.id) ?? []) cut();
    this.changed.notify();
    return { ...device, connected: false };
  }

  #noteSeen(id: string): void {
    const sql = 'UPDATE devices SET last_seen_at = ?1 WHERE id = ?2 AND last_seen_at < ?1 - ?3';
    try {
      this.#db.run(sql, Date.now(), id, SEEN_EVERY_MS);
    } catch (error) {
      logFailure('Noting a device')(error);
    }
    this.changed.notify();
  }
}
