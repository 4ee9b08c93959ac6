import { randomUUID } from 'node:crypto';
import { CommandId } from '../../contract/fields.ts';
import type { Turn } from '../../contract/items.ts';
import type { Answer } from '../../contract/requests.ts';
import type { Session, Timer } from '../../contract/sessions.ts';
import { interviewRefusal, isInterview } from '../../core/brief/interview.ts';
import { oneLine } from '../../core/format.ts';
import { turnItem } from '../../core/timeline/make-item.ts';
import type { Content } from '../../core/timeline/record.ts';
import { hasRoom } from '../../node/disk.ts';
import { logFailure } from '../../node/log.ts';
import { Wakeup } from '../../node/wakeup.ts';
import { callTool } from '../agents/call-tool.ts';
import type { UseTool } from '../claude/agent-server.ts';
import type { Ask } from '../claude/asks.ts';
import type { ClaudeProcess, ProcessOwner } from '../claude/claude-process.ts';
import type { UsageTotals } from '../claude/model-usage.ts';
import type { ClaudeEvent, TurnResult } from '../claude/translate.ts';
import { ModWatch } from '../mod-safety/mod-watch.ts';
import { savePlanLimit } from '../search/usage.ts';
import { claudeConfigDir } from '../transcripts/locate.ts';
import { handleCommandResult } from './command-result.ts';
import { type Message, type Prompt, userItem } from './message-queue.ts';
import { ModeGuard } from './mode-guard.ts';
import { adoptFallbackModel, titleSession } from './naming.ts';
import type { SessionParts } from './parts.ts';
import { PendingTimers } from './pending-timers.ts';
import { followWorktree, isFromPerson } from './record.ts';
import { ToolActivity } from './tool-activity.ts';
import { Transcriber } from './transcriber.ts';
import { TurnMeter } from './turn-meter.ts';
import { UsageLedger } from './usage-ledger.ts';

/** One `claude` process's work for a session: its turns, from delivery to result. */
export class Run implements ProcessOwner {
  readonly process: ClaudeProcess;
  readonly meter: TurnMeter;
  readonly usage: UsageLedger;
  readonly startedAt = Date.now();
  readonly tools: ToolActivity;
  readonly mods: ModWatch;
  readonly turnEnded = new Wakeup();
  readonly timers = new PendingTimers(() => this.process.unlisted.countTimers());
  background: Session['background'] = [];
  activity: string | null = null;
  /** The user has asked for the open turn to stop. */
  stopping = false;
  /** From when what was shown may not be in the transcript yet. */
  unwrittenSince = Date.now();
  /** The model's last message of the last finished turn. */
  lastFinishedRecord: string | undefined;

  readonly #parts: SessionParts;
  readonly #transcriber: Transcriber;
  readonly #modes: ModeGuard;
  /** The texts of those delivered and not yet answered, by id. */
  readonly #prompts = new Map<string, string>();
  #claudeIsBusy = false;
  /** Claude Code says that it is idle only a moment after a turn's result. */
  #hasJustAnswered = false;
  #titling = false;
  /** Claude Code may have dropped lines of its transcript in this turn. */
  #wasDiskFull = false;
  #lastRecord: string | undefined;

  constructor(process: ClaudeProcess, parts: SessionParts, initialUsage: UsageTotals) {
    this.process = process;
    this.meter = new TurnMeter(initialUsage.costUsd);
    this.usage = new UsageLedger(parts, process, this.meter, initialUsage.tokens);
    this.#parts = parts;
    this.tools = new ToolActivity(parts);
    this.#transcriber = new Transcriber(parts.conversation, parts.bulky, this.tools);
    this.mods = new ModWatch(parts, process);
    this.#modes = new ModeGuard(parts, process, this.mods);
    process.owner = this;
  }

  get turnOpen(): boolean {
    return this.meter.startedAt !== null;
  }

  /** Also between a subagent's report and the turn that the report starts. */
  get isWorking(): boolean {
    return this.turnOpen || (this.#claudeIsBusy && this.background.length === 0);
  }

  /** Work that the end of the process would cut off. */
  get hasOpenWork(): boolean {
    const isAboutToAnswer = this.#claudeIsBusy && !this.#hasJustAnswered;
    const hasPendingWork = this.background.length + this.timers.list.length > 0;
    return this.turnOpen || hasPendingWork || isAboutToAnswer;
  }

  /** With no prompt, the turn is Ropewalk's own, and no message shows for it. */
  deliver(prompt: Prompt | undefined): void {
    const { services, queue, goals, record } = this.#parts;
    const context = queue.waiting.filter((each) => each.kind === 'context');
    const turn = goals.frame(prompt);
    if (record.goal?.status === 'active') record.isInterview = false;
    services.db.transaction(() => {
      for (const { id } of context) queue.setState(id, 'delivered');
      if (prompt) this.#accept(prompt, turn.id);
      else this.#expectAnswer(turn.id, '');
    });
    for (const { id, text } of context) this.process.send(id, text, 'context');
    for (const { text } of context) this.mods.notePrompt(text);
    const typedId = prompt && isFromPerson(record, prompt) ? prompt.id : undefined;
    for (const { id, content, delivery } of turn.before) {
      this.process.send(id, content, delivery, id === typedId);
    }
    this.process.send(turn.id, turn.content, 'turn', turn.id === typedId);
  }

  steer(message: Message, content: Content): void {
    this.#parts.queue.setState(message.id, 'steering');
    this.process.send(message.id, content, 'steer', isFromPerson(this.#parts.record, message));
    this.#parts.changed();
  }

  interrupt(): void {
    this.stopping = true;
    this.process.interrupt();
    this.#parts.changed();
  }

  async ask(ask: Ask): Promise<Answer> {
    // Until a process that can bypass permissions has taken over, this one is answered for it.
    const bypassed = this.#parts.record.mode === 'bypassPermissions' && !this.process.canBypass;
    if (bypassed && ask.kind === 'permission' && !ask.insistent) {
      return { type: 'allow' };
    }
    const answer = await this.tools.pauseCall(ask.itemId, () =>
      this.mods.ask(ask, (shown) => this.#parts.approvals.ask(shown)),
    );
    if (answer.type === 'allow' && ask.kind === 'plan')
      this.#modes.approvedMode = answer.mode ?? 'default';
    if (answer.type === 'deny' && ask.itemId) this.#transcriber.noteDenied(ask.itemId);
    return answer;
  }

  async beforeTool(tool: string, input: unknown, toolId: string): Promise<string | undefined> {
    const { place, record, goals } = this.#parts;
    this.timers.recordToolCall(tool);
    await this.mods.runs(toolId, tool, input);
    const refusal = place.refusalOf?.(tool, input);
    if (refusal) return refusal;
    await Promise.all([this.tools.startCall(toolId, tool, input), goals.beforeTool(tool, input)]);
    return record.isInterview ? interviewRefusal(tool, input) : undefined;
  }

  useTool: UseTool = (call) => callTool(this.#parts, (ask) => this.ask(ask), call);

  onStop(hasBackground: boolean, timers: Timer[] | undefined): Promise<boolean> {
    this.timers.recordList(timers);
    this.tools.startStopHooks();
    return this.#parts.goals.onStop(hasBackground);
  }

  onNewConversation(claudeId: string): void {
    const { record, conversation, services, place } = this.#parts;
    // From a sandbox, the id could be a path, or that of somebody else's conversation.
    if (!place.isBelieved && (!CommandId.safeParse(claudeId).success || services.knows(claudeId))) {
      return void this.process.end();
    }
    record.claudeIds.push(claudeId);
    services.db.eventually(() => this.#parts.save());
    this.usage.reset();
    this.#lastRecord = undefined;
    conversation.startSegment();
    conversation.show({ type: 'plan', plan: [] });
    conversation.note('Context cleared', 'cleared');
    this.#parts.goals.onNewConversation();
  }

  screen(event: ClaudeEvent): Promise<ClaudeEvent | undefined> {
    return this.mods.screening.pass(event);
  }

  onEvent(said: ClaudeEvent): void {
    const event = this.mods.screening.gather(said);
    if (!event) return;
    if (event.type === 'delta') return this.#transcriber.delta(event);
    try {
      this.#parts.limit.observe(event);
      this.#parts.goals.observe(event);
      this.#handle(event);
    } finally {
      this.#parts.changed();
    }
  }

  /** Closes the open turn of a process that is gone. */
  abandonTurn(outcome: Turn['outcome']): void {
    if (this.turnOpen) this.#closeTurn(undefined, outcome);
  }

  #handle(event: Exclude<ClaudeEvent, { type: 'delta' }>): void {
    const { record, conversation, approvals, insights, place } = this.#parts;
    switch (event.type) {
      case 'record': {
        this.#watchDisk();
        this.#transcriber.record(event, this.stopping);
        this.mods.amendCalls();
        if (!event.parentId && place.isBelieved) followWorktree(record, event.record.toolUseResult);
        // A request can overtake the message that holds its tool call.
        for (const { itemId } of approvals.pending) {
          if (itemId) conversation.show({ type: 'progress', toolId: itemId, status: 'waiting' });
        }
        if (event.record.type !== 'assistant' || event.parentId) return;
        this.#lastRecord = event.record.uuid;
        return this.#title();
      }
      case 'notice':
        return this.#transcriber.add(event.item);
      case 'task-report':
        return this.#transcriber.taskReport(event);
      case 'model-call':
        this.#openTurn();
        this.activity = null;
        this.meter.inputTokens += event.inputTokens;
        return conversation.show({ type: 'restart' });
      case 'model-done':
        this.meter.outputTokens += event.outputTokens;
        if (insights.watchers > 0) insights.noteChange();
        return this.usage.refreshTurnCost();
      case 'prompt':
        return event.phase === 'started' ? this.#onStarted(event.id) : this.#onOver(event.id);
      case 'result':
        return this.#onResult(event);
      case 'busy':
        this.#claudeIsBusy = event.busy;
        if (!event.busy) this.#hasJustAnswered = false;
        // A turn that nobody asked for can end with no result.
        if (!event.busy && this.#prompts.size === 0) this.abandonTurn('completed');
        return;
      case 'background':
        this.background = event.tasks;
        if (!this.turnOpen && event.tasks.length === 0) this.tools.endTurn(false);
        return insights.tasks.apply(event);
      case 'task':
        return insights.tasks.apply(event);
      case 'activity':
        this.activity = event.text;
        return;
      case 'limit':
        // They hold for the whole machine, and a sandbox may have another account, or lie.
        return place.isBelieved ? savePlanLimit(this.#parts.services.db, event.limit) : undefined;
      case 'model':
        // It comes at the start of each turn, also of one that a subagent's report starts.
        this.#hasJustAnswered = false;
        record.actualModel = event.model;
        return;
      case 'model-fallback':
        conversation.record({ type: 'retract', ids: event.retractedIds });
        return adoptFallbackModel(this.#parts, this.process, event.model);
      case 'plugin-error':
        return this.#parts.services.mods.noteError(event.plugin, record.id, event.text);
      case 'mode':
        return this.#modes.adopt(event.mode);
    }
  }

  #openTurn(): void {
    if (this.turnOpen) return;
    this.meter.startedAt = Date.now();
    Object.assign(this.#parts.record, { failure: null, unread: false, lastActivityAt: Date.now() });
  }

  /** The message leaves the queue and enters the conversation, in one commit. */
  #accept(message: Message, promptId = message.id): void {
    const { services, queue, record } = this.#parts;
    const { id, text } = message;
    const opensTurn = !this.turnOpen;
    // One that joins a turn has reached Claude already. Any other is part of `deliver`'s commit.
    services.db.eventually(() => {
      queue.setState(id, 'delivered');
      record.hops = message.from?.hops;
      record.messageId = id;
      // A child's report continues the same work.
      if (message.from?.kind !== 'report') record.timedOutApprovals = undefined;
      this.#transcriber.add(userItem(message));
      this.mods.notePrompt(text);
      this.#expectAnswer(promptId, text);
    });
    this.#parts.place.checkpoint({ itemId: id, opensTurn }, (problem) => {
      this.#parts.conversation.note(`Files cannot be rewound to this message. ${problem}`);
    });
    // Only the user ends an interview, and not with a message that joins the turn.
    if (!message.from) record.isInterview = isInterview(text) || (record.isInterview && !opensTurn);
  }

  #expectAnswer(id: string, text: string): void {
    const { startedAt } = this.meter;
    this.#parts.services.db.onRollback(() => {
      this.#prompts.delete(id);
      this.meter.startedAt = startedAt;
    });
    this.#prompts.set(id, text);
    this.#openTurn();
    this.#parts.save();
    this.#parts.changed();
  }

  #onStarted(id: string): void {
    const steering = this.#parts.queue.waiting.find((message) => message.id === id);
    if (steering) return this.#accept(steering);
    // The interruption came before there was a turn to stop.
    if (this.stopping && this.#prompts.has(id)) this.process.interrupt();
  }

  /** Usually its result has closed it already; a prompt that a hook blocked may get none. */
  #onOver(id: string): void {
    if (this.#parts.queue.waiting.some((message) => message.id === id)) this.#onStarted(id);
    if (this.#prompts.delete(id) && this.#prompts.size === 0 && !this.#claudeIsBusy) {
      this.abandonTurn('completed');
    }
  }

  #onResult(result: TurnResult): void {
    const answered = result.promptIds.flatMap((id) => this.#prompts.get(id) ?? []);
    const { outcome, inputTokens } = result.turn;
    const isEmpty = inputTokens === 0 && outcome === 'completed';
    // Context messages and resumes yield results that close nothing.
    if (answered.length === 0 && isEmpty) return;
    for (const id of result.promptIds) this.#prompts.delete(id);

    // Claude Code says so a moment later, but Stop must return a session that has stopped.
    // It stays busy while a background subagent runs.
    if (outcome === 'interrupted' && this.background.length === 0) this.#claudeIsBusy = false;

    const { record, conversation } = this.#parts;
    const now = Date.now();
    handleCommandResult(this.#parts, this.process, result, answered[0] ?? '');
    const last = conversation.lastItem;
    // Claude Code also flags a turn that answered but had an action refused.
    const failed =
      outcome === 'failed' && !(last?.kind === 'assistant' && last.text === result.text);
    if (failed && this.#parts.limit.begin()) return this.#closeTurn(result, 'interrupted');
    if (failed) {
      record.failure = oneLine(result.text || 'The turn failed.', 300);
      if (!conversation.hasErrorSince(this.meter.startedAt ?? now)) {
        this.#transcriber.add({ id: randomUUID(), kind: 'error', text: result.text, at: now });
      }
    }
    this.#closeTurn(result, outcome === 'failed' && !failed ? 'completed' : outcome);
  }

  #closeTurn(result: TurnResult | undefined, outcome: Turn['outcome']): void {
    const { record, conversation, services } = this.#parts;
    const { startedAt } = this.meter;
    this.#watchDisk();
    const turn = this.usage.finishTurn(result, outcome);
    const tokens = turn.inputTokens + turn.outputTokens;
    record.unread = outcome !== 'interrupted';
    record.lastTurnOutcome = outcome;
    record.lastActivityAt = Date.now();
    this.#parts.place.noteBranch();
    this.activity = null;
    this.lastFinishedRecord = this.#lastRecord;
    if (result && this.background.length === 0) this.unwrittenSince = startedAt ?? Date.now();
    // The result was of a turn that nobody asked for, and ours is still to come.
    if (result && this.#prompts.size > 0) this.#openTurn();
    else this.stopping = false;
    this.#hasJustAnswered = this.background.length === 0;
    if (!this.turnOpen) this.tools.endTurn(this.background.length > 0);
    this.turnEnded.notify();

    services.db.eventually(() => {
      conversation.show({ type: 'restart' });
      if (tokens > 0 || turn.costUsd > 0 || !result?.command) {
        this.#transcriber.add(turnItem(randomUUID(), Date.now(), turn));
      }
      this.#parts.save();
    });
    if (this.#wasDiskFull) {
      conversation.keepUnwritten(startedAt ?? 0).catch(logFailure('Keeping a turn'));
    }
    this.#wasDiskFull = false;
    this.#parts.goals.onTurnEnd(outcome, startedAt ?? 0, result?.text ?? '');
    if (result) void this.timers.refreshAfterTurn().then(() => this.#parts.changed());
    conversation.trim();
    this.#parts.insights.noteChange();
  }

  #watchDisk(): void {
    const { record, services } = this.#parts;
    if (record.sandbox || (hasRoom(claudeConfigDir()) && !services.db.isBehind)) return;
    this.#wasDiskFull = true;
    record.gapsSince ??= this.unwrittenSince;
  }

  /** Waits for the first answer, which it would otherwise slow down. */
  #title(): void {
    const [prompt] = this.#prompts.values();
    if (this.#titling || !prompt || this.#parts.record.titleSource !== 'prompt') return;
    this.#titling = true;
    const titling = titleSession(this.#parts, this.process, prompt);
    titling.then(() => this.usage.refreshTotals()).catch(logFailure('Titling'));
  }
}
