import type { Mode } from '../../contract/choices.ts';
import { isWider } from '../../core/modes.ts';
import { logFailure } from '../../node/log.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import type { ModWatch } from '../mod-safety/mod-watch.ts';
import type { SessionParts } from './parts.ts';

/** Decides whether a permission mode that Claude Code reports becomes the session's. */
export class ModeGuard {
  /** The mode that the user chose when approving a plan, until Claude Code has switched to it. */
  approvedMode: Mode | undefined;
  readonly #parts: SessionParts;
  readonly #process: ClaudeProcess;
  readonly #mods: ModWatch;

  constructor(parts: SessionParts, process: ClaudeProcess, mods: ModWatch) {
    this.#parts = parts;
    this.#process = process;
    this.#mods = mods;
  }

  adopt(mode: Mode): void {
    const { record, place } = this.#parts;
    if (record.mode === 'bypassPermissions' && !this.#process.canBypass) return;
    if (record.ceiling && isWider(mode, record.ceiling)) {
      return void this.#process.choose({ mode: record.mode }).catch(logFailure('Narrowing a mode'));
    }
    // The mode decides what a sandbox may do outside, so only a person widens it.
    const widens = isWider(mode, record.mode);
    if (widens && mode !== this.approvedMode && this.#mods.undoesMode(mode)) return;
    if (place.isBelieved || !widens || mode === this.approvedMode) record.mode = mode;
    if (mode === this.approvedMode) this.approvedMode = undefined;
  }
}
