import { resolve } from 'node:path';
import { expandHome } from '../folders/resolve.ts';
import type { SessionParts } from './parts.ts';

/** These write no file themselves. A subagent's own calls are reported one by one. */
const NON_WRITING_TOOL =
  /^(Agent|Task|TaskOutput|Read|Glob|Grep|WebFetch|WebSearch|TodoWrite|ToolSearch|AskUserQuestion|ExitPlanMode)$/;

/** These bring in other commits' changes, and the reflog does not record it. */
const UNLOGGED_MERGE =
  /\bgit\b[^;&|\n]*(\s--squash\b|\scherry-pick\b[^;&|\n]*\s(-n|--no-commit)\b)/;
const MAX_SCANNED_CHARACTERS = 10_000;

const STOP_HOOKS_ID = 'stop-hooks';
/** Claude Code starts all Stop hooks at once, so the user's can write before the host hears of its own. */
const STOP_HOOKS_LEAD_MS = 500;

const EDIT_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);

/** Tells the session's environment when its agent can change files, and so which changes are its own. */
export class ToolActivity {
  readonly #parts: Pick<SessionParts, 'place' | 'record'>;
  readonly #runningIds = new Set<string>();
  #hasWritingCall = false;

  constructor(parts: Pick<SessionParts, 'place' | 'record'>) {
    this.#parts = parts;
  }

  /** Resolves once the call may change files. */
  async startCall(toolId: string, tool: string, input: unknown): Promise<void> {
    const { place, record } = this.#parts;
    this.endCall(STOP_HOOKS_ID);
    if (NON_WRITING_TOOL.test(tool)) return place.settled();
    const { file_path, notebook_path, command } = (input ?? {}) as Record<string, unknown>;
    const path = EDIT_TOOLS.has(tool) && (file_path ?? notebook_path);
    const editedPath = typeof path === 'string' ? resolve(record.cwd, expandHome(path)) : undefined;
    this.#runningIds.add(toolId);
    this.#hasWritingCall = true;
    const isUnloggedMerge =
      typeof command === 'string' && UNLOGGED_MERGE.test(command.slice(0, MAX_SCANNED_CHARACTERS));
    await place.recordWork({ type: 'tool-start', toolId, editedPath, isUnloggedMerge });
  }

  /** The user's Stop hooks, such as a formatter, write files on the turn's behalf. */
  startStopHooks(): void {
    if (!this.#hasWritingCall) return;
    this.#runningIds.add(STOP_HOOKS_ID);
    void this.#parts.place.recordWork({
      type: 'tool-start',
      toolId: STOP_HOOKS_ID,
      elapsedMs: STOP_HOOKS_LEAD_MS,
    });
  }

  /** What changes while a call waits for a person's answer is not its doing. */
  async pauseCall<Result>(toolId: string | null, ask: () => Promise<Result>): Promise<Result> {
    if (toolId === null || !this.#runningIds.has(toolId)) return ask();
    const { place } = this.#parts;
    void place.recordWork({ type: 'tool-end', toolId });
    const answer = await ask();
    if (this.#runningIds.has(toolId)) await place.recordWork({ type: 'tool-start', toolId });
    return answer;
  }

  endCall(toolId: string): void {
    if (this.#runningIds.delete(toolId))
      void this.#parts.place.recordWork({ type: 'tool-end', toolId });
  }

  endTurn(hasBackgroundWork: boolean): void {
    this.endCall(STOP_HOOKS_ID);
    this.#hasWritingCall = false;
    if (!hasBackgroundWork) this.#runningIds.clear();
    void this.#parts.place.recordWork({ type: 'turn-end', hasBackgroundWork });
  }
}
