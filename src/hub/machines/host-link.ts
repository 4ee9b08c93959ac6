import { setTimeout as sleep } from 'node:timers/promises';
import type { HostStatus } from '../../contract/hosts.ts';
import type { HostClient } from '../../contract/index.ts';
import { HistoryProgress, type Session } from '../../contract/sessions.ts';
import { HOST_AWAY } from '../../contract/wire.ts';
import { messageOf } from '../../core/format.ts';
import { SessionMirror } from '../../core/session-mirror.ts';
import { BUILD } from '../../node/build.ts';
import { conflict, isUnavailable, unavailable } from '../../node/errors.ts';
import { log, logFailure } from '../../node/log.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Hub } from '../hub.ts';
import { isFiled } from '../sessions/filing.ts';
import { type Connected, greet, notYet } from './greet.ts';
import { HostRows } from './host-rows.ts';
import type { Launcher, Refusal } from './launcher.ts';
import { StoredRows } from './stored-rows.ts';

const NEAR = { patienceMs: 15_000, firstRetryMs: 25, maxRetryMs: 5000 };
const FAR = { patienceMs: 5000, firstRetryMs: 250, maxRetryMs: 30_000 };
/** Servers ban those who fail to sign in too often. */
const REFUSED_RETRY_MS = 10 * 60_000;
/** A link that lasts less counts as a failure, so that a flapping one is not redialled in a loop. */
const STEADY_MS = 10_000;
const START_FOLDER = process.cwd();

/** The hub's connection to one host. It keeps that host's sessions current in the hub's list. */
export class HostLink {
  readonly name: string;
  readonly kind: HostStatus['kind'];
  readonly launcher: Launcher;
  readonly rows: HostRows;
  /** Its status has changed. */
  readonly changed = new Wakeup();
  history: HistoryProgress = { listed: false, indexed: 0 };
  /** The kind of the last failure, if only a person can mend it. */
  refusal: string | undefined;
  readonly #hub: Hub;
  readonly #stored: StoredRows | undefined;
  readonly #closing = new AbortController();
  #rest: AbortController | undefined;
  /** From the greeting on, which is before it counts as connected. */
  #greeted: Connected | undefined;
  #connected: Connected | undefined;
  #problem: string;
  #attemptsEnded = 0;
  /** It is starting or being replaced, so calls wait a while. */
  #isExpected: boolean;
  #running: Promise<void> | undefined;

  constructor(hub: Hub, name: string, kind: HostStatus['kind'], launcher: Launcher) {
    this.#hub = hub;
    this.name = name;
    this.kind = kind;
    this.launcher = launcher;
    this.#problem =
      launcher.absence ?? (this.isLocal ? 'It is starting.' : 'It is being connected.');
    this.#isExpected = launcher.absence === undefined;
    this.#stored = this.isLocal ? undefined : new StoredRows(hub.store.db, name);
    this.rows = new HostRows(name, hub.sessions, this.#stored, (id) => hub.hosts.release(id));
  }

  get isLocal(): boolean {
    return this.kind === 'local';
  }

  get isConnected(): boolean {
    return this.#connected !== undefined;
  }

  /** More of its sessions are about to be listed. */
  get isListing(): boolean {
    return this.#connected ? !this.history.listed : this.#isExpected;
  }

  /** Stands for the running host, so that one machine under two names can be told. */
  get secret(): string | undefined {
    return this.#connected?.opened.secret;
  }

  get status(): HostStatus {
    const about = { name: this.name, kind: this.kind, address: this.launcher.address ?? null };
    if (!this.#connected) {
      const lastSeenAt = this.#stored?.lastSeenAt ?? null;
      return { ...about, state: 'unreachable', pid: null, problem: this.#problem, lastSeenAt };
    }
    const state = this.#connected.isOutdated ? 'retiring' : 'connected';
    return { ...about, state, pid: this.#connected.hello.pid, problem: null, lastSeenAt: null };
  }

  start(): void {
    this.#running = this.#stayConnected();
  }

  /** Waits a while for a host that is starting or being replaced, and for no other. */
  async client(): Promise<HostClient> {
    const patience = this.#connected ? undefined : AbortSignal.timeout(this.#pace.patienceMs);
    while (!this.#connected && this.#isExpected && !patience?.aborted)
      await this.changed.next(patience);
    if (this.#connected) return this.#connected.client;
    const message = `The host "${this.name}" cannot be reached. ${this.#problem}`;
    throw unavailable(message, this.isLocal ? undefined : HOST_AWAY);
  }

  /** Tries at once, or joins the attempt that is under way, and says how it went. */
  async retry(): Promise<HostStatus> {
    const ended = this.#attemptsEnded;
    this.#rest?.abort();
    const isTrying = () => this.#running && !this.#connected && this.#attemptsEnded === ended;
    while (this.launcher.absence === undefined && isTrying()) await this.changed.next();
    return this.status;
  }

  /** A session in one of this host's answers, as the hub's clients may be told it. */
  vetted(claimed: Session): Session {
    const session = this.rows.parse(claimed);
    if (session && !this.rows.isAnothers(session)) return this.#hub.sessions.filed(session);
    throw conflict(`The host "${this.name}" answered with a session that is not its own.`);
  }

  /** The same, and listed at once if it is new, so that the next call for it finds its host. */
  own(claimed: Session): Session {
    const session = this.vetted(claimed);
    const listed = this.#hub.sessions.get(session.id);
    const isNew = !this.isLocal && this.isConnected && (!listed || listed.waiting?.isAll);
    if (isNew) this.rows.put(session);
    return session;
  }

  /** For a call with fields that a host of an earlier build would drop without a word. */
  assertCurrent(): void {
    const connected = this.#connected;
    if (connected?.isOutdated && connected.hello.build !== BUILD) throw notYet();
  }

  /** Call when the settings have changed. One that is away is told on its return. */
  async reconfigure(): Promise<void> {
    if (this.isLocal) await this.client();
    if (this.#connected) await this.#tellSettings(this.#connected);
  }

  /** Ends all work there, and the host itself. */
  async shutDownHost(): Promise<void> {
    this.#closing.abort();
    this.#rest?.abort();
    // A start that is under way must finish first, or its host would be left behind.
    while (!this.#connected && this.#running)
      await Promise.race([this.changed.next(), this.#running]);
    const patience = AbortSignal.timeout(this.#pace.patienceMs);
    const connected = this.#connected ?? (await this.#connect(false, patience));
    await connected?.client.control.shutdown().catch(logFailure('Shutting the host down'));
    await connected?.socket.closed;
  }

  /** Lets go of the host, whose work goes on. With `retire`, it exits once that is done. */
  async close(retire = false): Promise<void> {
    this.#closing.abort();
    this.#rest?.abort();
    const control = retire ? this.#connected?.client.control : undefined;
    const signal = AbortSignal.timeout(this.#pace.patienceMs);
    await control?.retire({ retiring: true }, { signal }).catch(() => {});
    this.#greeted?.socket.close();
    await this.#running;
  }

  get #pace() {
    return this.isLocal ? NEAR : FAR;
  }

  async #stayConnected(): Promise<void> {
    const { signal } = this.#closing;
    for (let failures = 0; !signal.aborted; failures++) {
      const startedAt = Date.now();
      const hasHeld = await this.#attempt(signal);
      if (hasHeld && (this.isLocal || Date.now() - startedAt > STEADY_MS)) failures = 0;
      // A machine that comes by itself sets its own pace.
      const isFirstTry = failures === 0 && !this.refusal;
      if (isFirstTry || signal.aborted || this.launcher.absence !== undefined) continue;
      const { firstRetryMs, maxRetryMs } = this.#pace;
      this.#rest = new AbortController();
      const restMs = Math.min(firstRetryMs * 2 ** failures, maxRetryMs);
      await sleep(this.refusal ? REFUSED_RETRY_MS : restMs, undefined, {
        signal: this.#rest.signal,
      }).catch(() => {});
    }
    this.#running = undefined;
  }

  /** Lasts as long as the link does. Returns whether there was one. */
  async #attempt(signal: AbortSignal): Promise<boolean> {
    let connected: Connected | undefined;
    try {
      connected = await this.#connect(true, signal);
      this.#greeted = connected;
      if (connected && (this.isLocal || !signal.aborted)) await this.#mirror(connected);
    } catch (error) {
      this.refusal = (error as Partial<Refusal>).refusal;
      const lost = connected?.opened.stream.errored?.message ?? 'The connection was lost.';
      const isLost = !this.isLocal && connected?.socket.isOpen === false;
      const problem = isLost ? lost : messageOf(error);
      const isNews = !this.#connected && !signal.aborted && this.#problem !== problem;
      if (isNews) log(`Host ${this.name}:`, this.isLocal ? error : problem);
      this.#problem = (this.#connected && this.launcher.absence) ?? problem;
    }
    connected?.socket.close();
    const was = this.#connected;
    this.#greeted = undefined;
    this.#connected = undefined;
    this.#isExpected = (this.isLocal && !this.refusal) || was?.isOutdated === true;
    if (connected && !this.isLocal) this.rows.markUnreachable();
    this.#attemptsEnded++;
    this.#announce();
    return was !== undefined;
  }

  async #connect(start: boolean, signal: AbortSignal): Promise<Connected | undefined> {
    const opened = await this.launcher.open(start, signal);
    return opened && greet(this.name, opened, !this.isLocal);
  }

  async #tellSettings({ client, isOutdated }: Connected): Promise<void> {
    const startFolder = this.isLocal ? START_FOLDER : undefined;
    await client.control
      .configure({ settings: this.#hub.store.settings, startFolder })
      .catch((error: unknown) => {
        // One of another build may not know these settings. It finishes its turns with those it has.
        if (!isOutdated) throw error;
      });
  }

  async #mirror(connected: Connected): Promise<void> {
    const { client, isOutdated } = connected;
    await this.#tellSettings(connected);
    const mirror = new SessionMirror();
    for await (const update of await client.sessions.watch()) {
      if (!this.#connected && !this.isLocal && this.#closing.signal.aborted) return;
      for (const session of update.sessions.flatMap((each) => this.rows.parse(each) ?? [])) {
        const owner = this.#hub.sessions.get(session.id)?.host ?? this.name;
        if (this.isLocal && owner !== this.name)
          this.#hub.hosts.get(owner).rows.giveWay(session.id);
        this.rows.put(session);
      }
      // A host that is still looking through its history has not lost the rest.
      const history = HistoryProgress.parse(update.history);
      const complete = this.isLocal ? update.complete : history.listed;
      for (const id of mirror.gone({ ...update, complete }, () => this.rows.ids))
        this.rows.remove(id);
      const isNowListed = history.listed && (!this.#connected || !this.history.listed);
      const isFirst = !this.#connected;
      this.history = history;
      this.#connected = connected;
      if (isFirst || isNowListed) this.#announce();
      else this.#hub.hosts.sumUpProgress();
      if (isNowListed && !this.isLocal) this.#catchUp(client);
      if (isFirst) this.#answerCalls(connected);
      if (isFirst)
        await client.control.retire({ retiring: isOutdated, forSuccessor: !this.isLocal });
    }
  }

  /** It fails with the link. If it is cut for falling behind, a new link takes it up. */
  #answerCalls({ client, socket }: Connected): void {
    this.#hub.agents.follow(this, client, socket.closed).catch((error: unknown) => {
      if (isUnavailable(error)) socket.close();
    });
  }

  /** Sessions can be pinned and filed while their host is away. */
  #catchUp(client: HostClient): void {
    this.#stored?.flush();
    const ids = this.rows.all().flatMap((session) => (isFiled(session) ? session.id : []));
    if (ids.length === 0) return;
    client.control.keep({ ids, keep: true }).catch(logFailure(`Keeping sessions on ${this.name}`));
  }

  #announce(): void {
    this.#hub.hosts.sumUpProgress();
    this.changed.notify();
    this.#hub.hosts.changed.notify();
  }
}
