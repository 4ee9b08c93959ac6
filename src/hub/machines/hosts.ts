import { LOCAL_HOST } from '../../contract/choices.ts';
import { LIMITS } from '../../contract/limits.ts';
import { nameKey } from '../../core/format.ts';
import { badRequest, conflict, notFound } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Hub } from '../hub.ts';
import { HostLink } from './host-link.ts';
import { type HostRecord, LAUNCHERS } from './kinds.ts';
import type { Launcher } from './launcher.ts';

/** How long another machine may hold up what concerns them all. */
export const STRAGGLER_MS = 3000;

export const noSuchHost = (name: string) => notFound(`There is no host named "${name}".`);

/** This machine, and the others that the user has added. */
export class Hosts {
  /** One was added or removed, or its status changed. */
  readonly changed = new Wakeup();
  readonly local: HostLink;
  readonly #hub: Hub;
  readonly #links = new Map<string, HostLink>();

  constructor(hub: Hub, localLauncher: Launcher) {
    this.#hub = hub;
    this.local = new HostLink(hub, LOCAL_HOST, 'local', localLauncher);
    this.#links.set(LOCAL_HOST, this.local);
  }

  start(): void {
    this.local.start();
    for (const record of this.records()) this.#follow(record);
  }

  /** This machine first. */
  all(): HostLink[] {
    return [...this.#links.values()];
  }

  find(name: string): HostLink | undefined {
    return this.#links.get(nameKey(name));
  }

  get(name: string): HostLink {
    const link = this.find(name);
    if (!link) throw noSuchHost(name);
    return link;
  }

  records(): HostRecord[] {
    return this.#hub.store.db
      .all<HostRecord & { data: string }>('SELECT name, kind, data FROM hosts ORDER BY rowid')
      .map((row) => ({ ...row, data: JSON.parse(row.data) as unknown }));
  }

  assertRoomFor(name: string): void {
    if (this.find(name)) throw conflict(`There is a host named "${name}" already.`);
    if (this.#links.size > LIMITS.hosts) throw conflict(`A hub has at most ${LIMITS.hosts} hosts.`);
  }

  /** Stores it and starts to connect. */
  add(record: HostRecord): HostLink {
    const { name, kind, data } = record;
    this.assertRoomFor(name);
    const sql = 'INSERT INTO hosts (name, kind, data) VALUES (?, ?, ?)';
    this.#hub.store.db.run(sql, name, kind, JSON.stringify(data));
    return this.#follow(record);
  }

  /** A host that the hub started exits once its work is done, unless it is to `stay`. */
  async remove(name: string, stay = false): Promise<void> {
    const link = this.get(name);
    if (link.isLocal) throw badRequest('This machine cannot be removed.');
    await link.close(link.kind === 'ssh' && !stay);
    if (this.find(name) !== link) return;
    this.#hub.store.db.run('DELETE FROM hosts WHERE name = ?', link.name);
    this.#links.delete(nameKey(name));
    link.rows.clear();
    this.changed.notify();
  }

  /** Nobody holds this id any more, so a host that has a copy may list that. */
  release(id: string): void {
    for (const link of this.#links.values()) link.rows.offerCopy(id);
  }

  /** Or until this machine has listed `enough`. Others get only a moment, and only for all. */
  async untilListed(enough = Infinity): Promise<void> {
    const { sessions } = this.#hub;
    await this.local.client();
    while (!sessions.history.listed && this.local.rows.ids.size < enough)
      await sessions.changed.next();
    if (enough < Infinity) return;
    const isListing = () => this.all().some((link) => !link.isLocal && link.isListing);
    const patience = isListing() ? AbortSignal.timeout(STRAGGLER_MS) : undefined;
    while (isListing() && !patience?.aborted) await this.changed.next(patience);
  }

  /** Much waits for `listed`, so no other machine has a say in it. */
  sumUpProgress(): void {
    const counted = this.all().filter((link) => link.isLocal || link.isConnected);
    const sum = counted.reduce((total, { history }) => total + Math.min(history.indexed, 1), 0);
    const { listed } = this.local.history;
    this.#hub.sessions.history = { listed, indexed: sum / counted.length };
  }

  async reconfigure(): Promise<void> {
    await this.#onEach((link) => link.reconfigure());
  }

  async stop(keepWork: boolean, everywhere: boolean): Promise<void> {
    await this.#onEach(async (link) => {
      if (!keepWork && (link.isLocal || (everywhere && link.kind === 'ssh')))
        await link.shutDownHost();
      else if (!link.isLocal) await link.close();
    });
  }

  /** Only this machine's failure is the caller's. */
  #onEach(act: (link: HostLink) => Promise<void>): Promise<unknown> {
    return Promise.all(
      this.all().map((link) =>
        link.isLocal ? act(link) : act(link).catch(logFailure(`The host ${link.name}`)),
      ),
    );
  }

  #follow(record: HostRecord): HostLink {
    const launcher = LAUNCHERS[record.kind](record, this.#hub);
    const link = new HostLink(this.#hub, record.name, record.kind, launcher);
    this.#links.set(nameKey(record.name), link);
    link.start();
    this.changed.notify();
    return link;
  }
}
