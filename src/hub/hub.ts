import { LOCAL_HOST } from '../contract/choices.ts';
import type { HostClient } from '../contract/index.ts';
import type { Session } from '../contract/sessions.ts';
import type { HubStatus, Settings } from '../contract/system.ts';
import { BUILD, VERSION } from '../node/build.ts';
import { paths } from '../node/paths.ts';
import { AgentCalls } from './agents/agent-calls.ts';
import { LimitedTurns } from './agents/limited-turns.ts';
import { Credentials } from './auth/credentials.ts';
import { Devices } from './auth/devices.ts';
import { Families } from './families/families.ts';
import { Suggestions } from './families/suggestions.ts';
import { handleFamilyTools } from './families/tools.ts';
import { PublicAccess } from './http/public-access.ts';
import { Layouts } from './layouts.ts';
import { Libraries } from './library/libraries.ts';
import { DialIns } from './machines/dial-in/dial-ins.ts';
import { Hosts } from './machines/hosts.ts';
import type { Launcher } from './machines/launcher.ts';
import { Memories } from './memory/memories.ts';
import { Notices } from './notifications/notices.ts';
import { ProjectEditor } from './projects/project-editor.ts';
import { ProjectStore } from './projects/project-store.ts';
import { Threads } from './projects/threads.ts';
import { answerProjectCalls } from './projects/tools.ts';
import { Scheduler } from './schedules/scheduler.ts';
import { FiledSessions } from './sessions/filing.ts';
import { resolveSession } from './sessions/resolve.ts';
import { Sections } from './sessions/sections.ts';
import type { HubStore } from './store.ts';
import { Outbox } from './waiting/outbox.ts';

/** What the user wants, and every host's sessions. It never touches a workspace. */
export class Hub {
  readonly store: HubStore;
  readonly url: string;
  readonly credentials = new Credentials();
  readonly devices: Devices;
  readonly access: PublicAccess;
  readonly sessions: FiledSessions;
  readonly limitedTurns: LimitedTurns;
  readonly notices: Notices;
  readonly sections: Sections;
  readonly layouts: Layouts;
  readonly hosts: Hosts;
  readonly dialIns: DialIns = new DialIns(this);
  readonly agents: AgentCalls = new AgentCalls(this);
  readonly outbox: Outbox;
  readonly families: Families;
  readonly suggestions: Suggestions = new Suggestions(this);
  readonly projects: ProjectStore;
  readonly projectEditor: ProjectEditor = new ProjectEditor(this);
  readonly threads: Threads = new Threads(this);
  readonly memories: Memories;
  readonly libraries: Libraries = new Libraries(this);
  readonly scheduler: Scheduler;
  readonly #exit: () => void;
  #stopping: Promise<void> | undefined;

  constructor(store: HubStore, url: string, launcher: Launcher, exit: () => void) {
    this.store = store;
    this.url = url;
    this.devices = new Devices(store.db);
    this.access = new PublicAccess(store.db);
    this.sessions = new FiledSessions(store.db, () => this.hosts.changed.notify());
    this.limitedTurns = new LimitedTurns(this.sessions);
    this.notices = new Notices(store.db, this.sessions);
    this.sections = new Sections(store.db);
    this.layouts = new Layouts(store.db);
    this.projects = new ProjectStore(store.db);
    this.memories = new Memories(store.db);
    this.hosts = new Hosts(this, launcher);
    this.outbox = new Outbox(this);
    this.families = new Families(this);
    handleFamilyTools(this);
    this.#exit = exit;
    this.threads.follow();
    answerProjectCalls(this);
    this.scheduler = new Scheduler(this);
  }

  get status(): HubStatus {
    return {
      version: VERSION,
      build: BUILD,
      pid: process.pid,
      url: this.url,
      home: paths.home,
      demo: process.env.ROPEWALK_DEMO === '1',
      hosts: this.hosts.all().map((link) => link.status),
    };
  }

  get isStopping(): boolean {
    return this.#stopping !== undefined;
  }

  /** For links that leave this machine. */
  get publicUrl(): string {
    return this.access.url?.origin ?? this.url;
  }

  /** An id that the list lacks may be brand new or an earlier one, which the host knows. */
  async listed(id: string): Promise<Session | undefined> {
    // A prefix, or an id that is not there yet, can be judged only against the whole list.
    if (!this.sessions.get(id)) await this.hosts.untilListed();
    return resolveSession(this.sessions, id);
  }

  /** Where a call goes: to the host of the session that it names, else the one that it names. */
  async locate<Input extends { id?: string; host?: string }>(input: Input) {
    const session = input.id === undefined ? undefined : await this.listed(input.id);
    const link = this.hosts.get(session?.host ?? input.host ?? LOCAL_HOST);
    return { link, input: session ? { ...input, id: session.id } : input };
  }

  /** The same, with a client for that host. It fails if the host is unreachable. */
  async route<Input extends { id?: string; host?: string }>(asked: Input) {
    const { link, input } = await this.locate(asked);
    return { link, input, client: await link.client() };
  }

  /** The session, if its messages in the outbox are all there is of it. */
  async standIn(id: string): Promise<Session | undefined> {
    const session = await this.listed(id);
    return session?.waiting?.isAll ? session : undefined;
  }

  /** Also of a host that is unreachable. */
  async session(id: string): Promise<Session> {
    const standIn = await this.standIn(id);
    if (standIn) return standIn;
    const { link, input } = await this.locate({ id });
    if (link.isLocal) await link.client();
    return this.sessions.get(input.id) ?? link.own(await (await link.client()).sessions.get(input));
  }

  async createSession(wanted: Parameters<HostClient['sessions']['create']>[0]): Promise<Session> {
    const { link } = await this.locate(wanted);
    const client = link.isLocal && (await link.client());
    const { worktree, goal, sandbox, sessionId, briefing } = wanted;
    if (worktree || goal || sandbox || sessionId || briefing) link.assertCurrent();
    const { projectId, role } = this.sessions.kinOf(sessionId ?? '');
    if (briefing && projectId && role !== 'project') briefing.keepsFiles = true;
    const session = client
      ? link.own(await client.sessions.create(wanted))
      : await this.outbox.create(link, wanted);
    return this.sessions.adopt(session, this.store.settings.remoteControlNewSessions);
  }

  async changeSettings(change: Partial<Settings>): Promise<Settings> {
    this.store.changeSettings(change);
    if ((change.childrenAtOnce ?? change.childrenSpendCapUsd) !== undefined)
      this.families.reviewAll();
    await this.hosts.reconfigure();
    return this.store.settings;
  }

  /** Work on other machines goes on, unless it is to stop `everywhere`. */
  stop(keepWork: boolean, everywhere = false): Promise<void> {
    const work = () => this.hosts.stop(keepWork, everywhere);
    // The pause lets the answer out to the call that asked for this.
    this.#stopping ??= work().finally(() => setTimeout(this.#exit, 10));
    return this.#stopping;
  }
}
