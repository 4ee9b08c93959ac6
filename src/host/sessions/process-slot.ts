import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { log, logFailure } from '../../node/log.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import { defaultChoices } from '../claude/settings.ts';
import { DIRENV_FAILURE } from '../folders/direnv.ts';
import { conditionIn } from '../goals/goal-status.ts';
import { hasMessage } from '../transcripts/find-item.ts';
import {
  crashText,
  mendGaps,
  reclaimSteering,
  recordFailure,
  recordLostTimers,
} from './aftermath.ts';
import type { SessionParts } from './parts.ts';
import { claudeIdOf } from './record.ts';
import { Run } from './run.ts';
import { readUsageTotals } from './usage-ledger.ts';
import { DORMANT, sessionView } from './view.ts';

/** How long Claude Code gets to stop by itself before its process is ended. */
const STOP_TIMEOUT_MS = 5000;

export class StartCalledOff extends Error {
  override message = 'The session was ended.';
}

/** Holds a session's `claude`. A new one starts only when the last, and all it started, is gone. */
export class ProcessSlot {
  /** Set while a process is ready for work. */
  run: Run | undefined;
  /** The process was started with folders or a mode that no longer hold. */
  isOutdated = false;
  /** Something else has opened the conversation, so what the process remembers is not all of it. */
  isOvertaken = false;
  readonly #parts: SessionParts;
  #process: ClaudeProcess | undefined;
  #starting: Promise<Run> | undefined;
  #vacated: Promise<void> = Promise.resolve();
  #spare: ClaudeProcess | undefined;
  /** Counts calls of `windDown`, each of which calls off the start and the process before it. */
  #generation = 0;

  constructor(parts: SessionParts, spare: ClaudeProcess | undefined) {
    this.#parts = parts;
    this.#spare = spare;
  }

  get isVacant(): boolean {
    return !this.#process && !this.#starting;
  }

  /** Rejects, with the cause, if Claude Code cannot start. */
  ensure(): Promise<Run> {
    if (this.run) return Promise.resolve(this.run);
    this.#starting ??= this.#start().finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  /** Waits only for what there is now: a new message may start the next process meanwhile. */
  async windDown(): Promise<void> {
    const process = this.#process ?? this.#spare;
    const vacated = this.#starting?.catch(() => {}).then(() => this.#vacated) ?? this.#vacated;
    this.#generation++;
    this.run = undefined;
    this.#spare = undefined;
    await process?.end();
    await vacated;
  }

  async stopTurn(): Promise<void> {
    const { run } = this;
    if (!run?.turnOpen) return;
    const patience = AbortSignal.timeout(STOP_TIMEOUT_MS);
    run.interrupt();
    while (run.stopping && !patience.aborted) await run.turnEnded.next(patience);
    if (run.stopping && this.run === run) await this.windDown();
  }

  /** A process that does not answer is ended, which stops the task too. */
  async stopTask(id: string): Promise<void> {
    const { run } = this;
    const patience = AbortSignal.timeout(STOP_TIMEOUT_MS);
    await Promise.race([run?.process.stopTask(id), once(patience, 'abort')]);
    if (!patience.aborted || this.run !== run) return;
    this.#parts.conversation.note('Claude Code did not answer, so it was ended.');
    await this.windDown();
  }

  async #start(): Promise<Run> {
    const generation = this.#generation;
    const isWanted = () => generation === this.#generation;
    const { record, conversation } = this.#parts;
    await this.#vacated;
    await conversation.load();
    const initialUsage = await readUsageTotals(this.#parts);
    if (!isWanted()) throw new StartCalledOff();
    const process =
      this.#spare ??
      (await this.#launch().catch((error: unknown) => {
        throw isWanted() ? error : new StartCalledOff();
      }));
    this.#spare = undefined;
    this.#process = process;
    this.isOutdated = false;
    this.isOvertaken = false;

    const run = new Run(process, this.#parts, initialUsage);
    let ending: string | undefined;
    this.#vacated = process.ended
      .then((cause) => {
        ending = cause;
        return this.#clearUp(run, isWanted() ? cause : undefined);
      })
      .catch(logFailure('Clearing up after Claude Code'))
      .then(() => process.gone);
    try {
      // Read while it starts, since a transcript with no goal is read to its beginning.
      const transcript = process.launch.resume && conversation.stored.transcript();
      this.#parts.goals.onProcess(
        initialUsage.costUsd,
        transcript ? await conditionIn(transcript) : undefined,
      );
      if (isWanted()) await process.ready;
      // The user may have chosen otherwise while it started.
      if (isWanted()) await process.choose(record);
      if (isWanted()) await this.#catchUpOnMods(process);
      if (!isWanted()) throw new StartCalledOff();
      // It died after it was ready, and nothing would ever clear up its run again.
      if (ending !== undefined) throw new Error(ending);
    } catch (error) {
      await process.end();
      throw isWanted() ? error : new StartCalledOff();
    }
    record.effort ??= process.choices.effort;
    if (process.hasDirenvFailed) conversation.note(DIRENV_FAILURE);
    record.account = process.account;
    this.run = run;
    this.#parts.modUi.onProcess(run);
    this.#parts.insights.noteChange();
    this.#parts.changed();
    return run;
  }

  async #catchUpOnMods(process: ClaudeProcess): Promise<void> {
    if (!(await this.#parts.services.mods.catchUp(this.#parts, process))) this.isOutdated = true;
  }

  async #launch(): Promise<ClaudeProcess> {
    const { record, services, place } = this.#parts;
    place.assertUsable();
    const { readOnly } = sessionView(
      record,
      DORMANT,
      services.surroundings.about(claudeIdOf(record), false),
    );
    if (readOnly) throw new Error(readOnly);
    await this.#adopt();
    const resume = await this.#hasContext();
    return place.startClaude({
      claudeId: claudeIdOf(record),
      resume,
      briefing: record.briefing,
      hasOthersPrompt: record.hasOthersPrompt,
      mods: await services.mods.setFor(record, place.carryMod),
      cwd: record.cwd,
      extraDirs: record.extraDirs,
      choices: { model: record.model, effort: record.effort, mode: record.mode },
    });
  }

  /** Makes a found session ours, and puts back a transcript that Claude Code has cleaned up. */
  async #adopt(): Promise<void> {
    const { record, conversation, services } = this.#parts;
    if (record.unchosen.length > 0) {
      const defaults = await defaultChoices(record.cwd);
      for (const choice of record.unchosen.splice(0))
        Object.assign(record, { [choice]: defaults[choice] });
    }
    record.journalSince = Math.min(record.journalSince, Date.now());
    this.#parts.place.noteBranch();
    this.#parts.save();
    const transcript = conversation.stored.transcript();
    if (!transcript) return;
    await mendGaps(this.#parts);
    await services.keeper.restore(transcript);
    await services.keeper.keep(transcript);
  }

  /** A transcript with no message can be neither resumed nor reused, so a new one is begun. */
  async #hasContext(): Promise<boolean> {
    const { record, conversation } = this.#parts;
    const path = conversation.stored.transcript();
    if (path && (await hasMessage(path))) return true;
    if (!path && !conversation.hasPrompt) return false;
    record.claudeIds.push(randomUUID());
    this.#parts.save();
    conversation.startSegment();
    const text = 'Claude Code has no record of the messages above, so it starts afresh here.';
    conversation.note(text, 'cleared');
    return false;
  }

  /** `crash` is how it ended, unless that was asked for. */
  async #clearUp(run: Run, crash: string | undefined): Promise<void> {
    const { conversation, approvals } = this.#parts;
    if (crash) log(`Session ${this.#parts.record.id}: ${crash}`);
    const lostWork = run.hasOpenWork;
    this.run = undefined;
    try {
      approvals.withdrawAll();
      this.#parts.insights.tasks.stopAll();
      conversation.record({ type: 'halt', shells: false });
      if (crash && lostWork)
        recordFailure(this.#parts, crashText(this.#parts.record, crash, run.background));
      run.abandonTurn(crash ? 'failed' : 'interrupted');
      run.tools.endTurn(false);
      recordLostTimers(this.#parts, run.timers.list);
      await reclaimSteering(this.#parts);
      if (crash || lostWork) await conversation.keepUnwritten(run.unwrittenSince);
      if (!this.isOvertaken) await mendGaps(this.#parts).catch(logFailure('Mending'));
      // Claude Code writes its totals on exit, with what it used after its last result.
      if (!this.isOvertaken) run.usage.recordBetweenTurns(await readUsageTotals(this.#parts));
      if (this.isOvertaken) conversation.markStale();
      else conversation.markCurrent();
    } finally {
      this.#process = undefined;
      this.#parts.changed();
    }
  }
}
