import { slashCommandIn } from '../../core/slash-command.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import type { TurnResult } from '../claude/translate.ts';
import { adoptCommand } from './naming.ts';
import type { SessionParts } from './parts.ts';

/**
 * If Claude Code answered `promptText` itself, shows its output and adopts its effect. Sets
 * `result.command` for a command that Claude Code rejects and so does not name, such as `/login`.
 */
export function handleCommandResult(
  parts: SessionParts,
  process: ClaudeProcess,
  result: TurnResult,
  promptText: string,
): void {
  if (result.isLocal) result.command ??= slashCommandIn(promptText);
  if (!result.command) return;
  const { conversation } = parts;
  const isShown = conversation.lastItem?.text === result.text;
  if (result.text.trim() && !isShown) conversation.note(result.text, 'output');
  adoptCommand(parts, process, result, promptText);
}
