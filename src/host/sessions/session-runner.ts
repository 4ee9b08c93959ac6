import { isDeepStrictEqual } from 'node:util';
import type { ConversationUpdate } from '../../contract/conversation.ts';
import type { QueuedMessage } from '../../contract/messages.ts';
import type { Session } from '../../contract/sessions.ts';
import { messageOf } from '../../core/format.ts';
import { framed } from '../../core/sender.ts';
import type { Content } from '../../core/timeline/record.ts';
import { EditLeases } from '../../node/edit-leases.ts';
import { notFound } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { LongTimer } from '../../node/long-timer.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import { OUR_ENTRYPOINT } from '../claude/environment.ts';
import { BulkyParts } from '../conversation/bulky-parts.ts';
import { Conversation } from '../conversation/conversation.ts';
import { GoalLoop } from '../goals/goal-loop.ts';
import { LimitWait } from '../goals/limit-wait.ts';
import { MadeFiles } from '../handover/made-files.ts';
import { SessionInsights } from '../insights/insights.ts';
import { masked } from '../mod-safety/hidden-text.ts';
import { Redactor } from '../mod-safety/redactor.ts';
import { SessionModUi } from '../mod-ui/session-mod-ui.ts';
import { Follower } from '../outside/follower.ts';
import type { Outside } from '../outside/surroundings.ts';
import { prepareNews, renewIfDue } from '../projects/lasting.ts';
import { SandboxPlace } from '../sandbox/sandbox-place.ts';
import type { CloudSession } from '../sandbox/sandboxes.ts';
import { recordFailure } from './aftermath.ts';
import { Approvals } from './approvals.ts';
import { localPlace } from './local-place.ts';
import { type Message, MessageQueue, type Prompt } from './message-queue.ts';
import type { SessionParts } from './parts.ts';
import type { Place } from './place.ts';
import { ProcessSlot, StartCalledOff } from './process-slot.ts';
import { claudeIdOf, hasWorkAhead, type SessionRecord, saveRecord } from './record.ts';
import { assertRoomForWork } from './room.ts';
import type { Services } from './services.ts';
import { ShellCommands } from './shell-commands.ts';
import { type Liveness, looksAlike, queueView, sessionView } from './view.ts';
import { recordApprovalOutcome } from './work-outcome.ts';

const OVERTAKEN =
  'The conversation went on elsewhere while background work runs here. End the session, which stops that work, and send it again.';

/**
 * A session that is in use. After every change it saves itself, tells its watchers, and takes the
 * next step: delivering a message, or winding down an idle process. Commands are in `commands.ts`.
 */
export class SessionRunner implements SessionParts {
  readonly services: Services;
  readonly record: SessionRecord;
  readonly place: Place;
  readonly conversation: Conversation;
  readonly bulky: BulkyParts;
  readonly queue: MessageQueue;
  readonly approvals: Approvals;
  readonly slot: ProcessSlot;
  readonly editLeases = new EditLeases(() => this.changed());
  readonly shell = new ShellCommands(this);
  readonly insights: SessionInsights = new SessionInsights(this);
  readonly modUi: SessionModUi = new SessionModUi(this);
  readonly redactor: Redactor = new Redactor(this);
  readonly limit: LimitWait;
  readonly goals: GoalLoop;
  readonly madeFiles: MadeFiles;
  /** It takes no more work. */
  isBeingDeleted = false;
  /** It takes no work for the moment. */
  isBeingRewound = false;

  readonly #follower = new Follower(this);
  readonly #idleTimer = new LongTimer();
  #idleSince = Date.now();
  #published: { session?: Session; queue?: QueuedMessage[] } = {};
  #isScheduled = false;
  #isAdvancing = false;
  #saved: string;
  #isRetired = false;

  constructor(services: Services, record: SessionRecord, spare?: ClaudeProcess) {
    this.services = services;
    this.record = record;
    this.#saved = JSON.stringify(record);
    this.place = record.sandbox
      ? new SandboxPlace(this as SessionRunner as CloudSession)
      : localPlace(services, record);
    this.conversation = new Conversation(services.db, record.id, record, {
      locate: (claudeId) => this.place.locate(claudeId),
      workElsewhere: () => this.#follower.workElsewhere,
    });
    this.bulky = new BulkyParts(this.conversation.stored, this.conversation.journal);
    this.queue = new MessageQueue(services.db, record.id);
    this.slot = new ProcessSlot(this, spare);
    this.limit = new LimitWait(this);
    this.goals = new GoalLoop(this);
    this.madeFiles = new MadeFiles(this);
    this.approvals = new Approvals(
      () => services.settings.approvalTimeoutSeconds,
      (request, outcome) => {
        const { id, itemId: toolId } = request;
        services.outcomes.note(id, outcome);
        recordApprovalOutcome(record, request, outcome);
        const status = outcome === 'pending' ? 'waiting' : 'running';
        if (toolId) this.conversation.show({ type: 'progress', toolId, status });
        this.changed();
      },
    );
  }

  /** Work runs, or Claude Code has yet to say that it is over. */
  get isBusy(): boolean {
    const { run } = this.slot;
    const claudeWorks =
      run && (run.isWorking || run.background.length > 0 || this.queue.isSteering);
    return Boolean(claudeWorks || this.goals.settling) || this.shell.count > 0;
  }

  /** Nothing would be lost by dropping this object. */
  get isUnused(): boolean {
    const isQuiet = this.slot.isVacant && !this.shell.leftProcesses && !this.#isAdvancing;
    const isWatched =
      this.conversation.feed.readers + this.insights.watchers + this.modUi.readers > 0;
    const isHeld = isWatched || this.isBeingRewound || this.place.isInUse;
    return isQuiet && !isHeld && !this.madeFiles.isCopying && !hasWorkAhead(this.record);
  }

  view(): Session {
    const { db, worktrees } = this.services;
    const view = sessionView(this.record, this.#liveness, this.outside, worktrees.locator);
    return masked(db, this.record, this.redactor.redactTitle(view));
  }

  /** For a decision that must not rest on news that is a moment old. */
  currentView(): Session {
    this.services.surroundings.processes.scan();
    return this.view();
  }

  get outside(): Outside {
    return this.services.surroundings.about(claudeIdOf(this.record), !this.slot.isVacant);
  }

  /** Something else has opened the session, or written to it. */
  noteOutsideChange(): void {
    this.changed();
    this.#follower.reread();
    const { run } = this.slot;
    if (!run || this.record.sandbox) return;
    const { holder, facts } = this.outside;
    const othersWrote =
      facts.lastEntrypoint !== OUR_ENTRYPOINT && (facts.lastActivityAt ?? 0) > run.startedAt;
    if (!holder && !othersWrote) return;
    this.slot.isOvertaken = true;
    this.windDownIfIdle().then(() => this.#follower.reread(), logFailure('Winding down'));
  }

  /** Someone is using its process, though not for a turn. */
  noteUse(): void {
    this.#idleSince = Date.now();
    this.#armIdleTimer();
  }

  /** The session is gone: this object stores nothing more, and its readers are told. */
  retire(): void {
    this.#isRetired = true;
    this.conversation.feed.restart();
  }

  queueView(): QueuedMessage[] {
    const queue = this.redactor.redactQueue(queueView(this.record, this.#liveness));
    return masked(this.services.db, this.record, queue);
  }

  async contentOf({ id, text, attachments, from }: Message): Promise<Content> {
    await this.redactor.screenMessage(id);
    return this.place.toContent(from ? framed(from, text) : text, attachments);
  }

  /** With `busy` as of now, so that the start or end of work is in the same commit as its cause. */
  save(): void {
    const hasOwnWork = Boolean(this.goals.settling) || this.shell.count > 0;
    this.record.busy = hasOwnWork || (this.slot.run?.hasOpenWork ?? false);
    const json = JSON.stringify(this.record);
    if (json === this.#saved || this.#isRetired) return;
    saveRecord(this.services.db, this.record);
    this.#saved = json;
    this.services.db.onRollback(() => (this.#saved = ''));
    this.services.claim(this.record);
  }

  changed(): void {
    if (this.#isScheduled || this.#isRetired) return;
    this.#isScheduled = true;
    queueMicrotask(() => {
      this.#isScheduled = false;
      this.#react().catch(logFailure(`Session ${this.record.id}`));
    });
  }

  /** While something of ours adds to the conversation, the memory is ahead of the disk. */
  async loadConversation(): Promise<Conversation> {
    if (!this.conversation.isLoaded || (this.slot.isVacant && this.shell.count === 0)) {
      await this.conversation.load();
    }
    return this.conversation;
  }

  async *watch(after?: string, signal?: AbortSignal): AsyncGenerator<ConversationUpdate> {
    const { conversation } = this;
    conversation.feed.readers++;
    try {
      await this.loadConversation();
      this.#follower.adjust();
      const snapshot = () => {
        if (this.#isRetired) throw notFound('This session has been deleted.');
        this.#publish();
        const { plan } = conversation;
        return { ...conversation.latest(), plan, session: this.view(), queue: this.queueView() };
      };
      yield* conversation.feed.read(after, snapshot, signal);
    } finally {
      conversation.feed.readers--;
      this.#follower.adjust();
    }
  }

  /** Whether its process can end now with no work lost. */
  async canWindDown(): Promise<boolean> {
    const { run } = this.slot;
    if (this.isBusy || (await run?.process.hasHiddenWork())) return false;
    return !this.isBusy && this.slot.run === run;
  }

  get #liveness(): Liveness {
    return {
      run: this.slot.run,
      pending: this.approvals.pending,
      prompts: this.queue.prompts,
      editLeases: this.editLeases,
      shellCommands: this.shell.count,
      goals: this.goals,
      modUi: this.modUi.summary,
    };
  }

  async #react(): Promise<void> {
    if (this.#isRetired) return;
    this.goals.react();
    this.madeFiles.react();
    this.place.react();
    this.redactor.update();
    this.#publish();
    this.#armIdleTimer();
    const advancing = this.#advance();
    // After the news is out, so that nobody waits for the disk twice.
    setImmediate(() => this.#saveQuietly());
    await advancing;
  }

  #saveQuietly(): void {
    try {
      this.services.db.eventually(() => this.save());
    } catch (error) {
      logFailure(`Saving session ${this.record.id}`)(error);
    }
  }

  #publish(): void {
    const { feed } = this.conversation;
    const session = this.view();
    const queue = this.queueView();
    if (!isDeepStrictEqual(queue, this.#published.queue)) feed.push({ op: 'queue', queue });
    if (!isDeepStrictEqual(session, this.#published.session)) {
      feed.push({ op: 'session', session }, looksAlike(session, this.#published.session));
      this.services.list.put(session);
      if (!this.slot.run) this.insights.changed.notify();
    }
    this.#published = { session, queue };
  }

  /** `own`: a turn that Ropewalk starts, for a goal or after a usage limit. */
  get #nextPrompt(): Message | 'own' | undefined {
    const [next] = this.record.held ? [] : this.queue.prompts;
    const isFree = !this.slot.run?.turnOpen && !this.queue.isSteering && this.shell.count === 0;
    if (!isFree || this.goals.settling || this.isBeingRewound) return undefined;
    if (next && this.editLeases.has(next.id)) return undefined;
    return next ?? (this.goals.wantsTurn ? 'own' : undefined);
  }

  async #advance(): Promise<void> {
    if (this.#isAdvancing || !this.#nextPrompt) return;
    this.#isAdvancing = true;
    try {
      const isSettling = this.slot.run?.isWorking ?? false;
      if (!(await this.services.mayStartTurn(isSettling))) {
        if (isSettling && !this.slot.run?.isWorking) this.changed();
        return;
      }
      assertRoomForWork();
      const { slot } = this;
      if (slot.run && (slot.isOutdated || slot.isOvertaken)) {
        if (await this.canWindDown()) await slot.windDown();
        else if (slot.run && slot.isOvertaken) throw new Error(OVERTAKEN);
      }
      const isProject = this.record.briefing?.role === 'project';
      if (isProject && (await renewIfDue(this)) === 'later') {
        if (!this.slot.run?.isWorking) this.changed();
        return;
      }
      if (isProject && !this.#nextPrompt) return;
      const run = await this.slot.ensure();
      const next = this.#nextPrompt;
      const prompt = typeof next === 'object' ? await this.#withContent(next) : undefined;
      const tellNews = isProject ? await prepareNews(this, prompt?.id ?? null) : undefined;
      // Unless it was edited or cancelled, or the process died, in the meantime.
      const isCurrent = next === this.#nextPrompt && run === this.slot.run;
      if (next && isCurrent) {
        tellNews?.(run);
        run.deliver(prompt);
      }
      this.changed();
    } catch (error) {
      if (error instanceof StartCalledOff || (this.record.held && !this.goals.wantsTurn))
        this.changed();
      else recordFailure(this, `The message could not start. ${messageOf(error)}`);
    } finally {
      this.#isAdvancing = false;
    }
  }

  async #withContent(message: Message): Promise<Prompt> {
    return { ...message, content: await this.contentOf(message) };
  }

  #armIdleTimer(): void {
    const timeoutMs = this.services.settings.idleTimeoutSeconds * 1000;
    const isIdle = this.slot.run !== undefined && !this.isBusy && !this.#nextPrompt;
    if (!isIdle) this.#idleSince = Infinity;
    else this.#idleSince = Math.min(this.#idleSince, Date.now());
    this.#idleTimer.set(isIdle && timeoutMs > 0 ? this.#idleSince + timeoutMs : null, () => {
      this.windDownIfIdle().catch(logFailure('Winding down'));
    });
  }

  async windDownIfIdle(): Promise<void> {
    if ((await this.canWindDown()) && !this.#nextPrompt) await this.slot.windDown();
    this.#idleSince = Date.now();
    this.changed();
  }
}
