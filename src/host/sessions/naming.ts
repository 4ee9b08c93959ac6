import { LIMITS } from '../../contract/limits.ts';
import { Session } from '../../contract/sessions.ts';
import { withoutOutcomeLabel } from '../../core/brief/labels.ts';
import { cut, oneLine } from '../../core/format.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import { asEffort } from '../claude/settings.ts';
import type { TurnResult } from '../claude/translate.ts';
import { masked } from '../mod-safety/hidden-text.ts';
import type { SessionParts } from './parts.ts';
import type { SessionRecord } from './record.ts';

const STAND_IN_CHARACTERS = 80;
const PROMPT_CHARACTERS = 2000;

/** The first prompt stands in until the model has made a title. */
export function titleFromPrompt(record: SessionRecord, text: string): void {
  if (record.titleSource !== 'none' || !text.trim()) return;
  const title = oneLine(withoutOutcomeLabel(text), STAND_IN_CHARACTERS);
  Object.assign(record, { title, titleSource: 'prompt' });
}

export async function titleSession(
  parts: SessionParts,
  process: ClaudeProcess,
  prompt: string,
): Promise<void> {
  const { record } = parts;
  const shown = masked(parts.services.db, record, prompt);
  const title = await process.unlisted.makeTitle(cut(shown, PROMPT_CHARACTERS));
  if (title?.trim() && record.titleSource === 'prompt') {
    Object.assign(record, { title: oneLine(title, LIMITS.titleCharacters), titleSource: 'model' });
  }
  parts.changed();
}

/** A typed `/model`, `/effort` or `/rename` must stick like a choice made in the header. */
export function adoptCommand(
  { record }: SessionParts,
  process: ClaudeProcess,
  result: TurnResult,
  typed: string,
): void {
  const argument = typed.replace(/^\s*\S+/, '').trim();
  if (!argument) return;
  if (result.command === 'rename') {
    Object.assign(record, {
      title: oneLine(argument, LIMITS.titleCharacters),
      titleSource: 'user',
    });
  }
  if (!result.text.startsWith('Set ')) return;
  if (result.command === 'model') {
    process.choices.model = argument;
    Object.assign(record, { model: argument, actualModel: null });
  }
  if (result.command === 'effort') {
    process.choices.effort = asEffort(argument) ?? record.effort;
    record.effort = process.choices.effort;
  }
}

/** Makes Claude Code's own switch the session's setting, so that choosing the original model is a change. */
export function adoptFallbackModel(
  { record }: SessionParts,
  process: ClaudeProcess,
  model: string,
): void {
  // A process in a sandbox can report any value.
  if (!Session.shape.model.safeParse(model).success) return;
  process.choices.model = model;
  Object.assign(record, { model, actualModel: model });
}
