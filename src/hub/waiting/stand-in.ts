import type { Session } from '../../contract/sessions.ts';
import { AT_REST, UNPLACED } from '../../core/blank-session.ts';
import { folderLabel, projectOf } from '../../core/folder-label.ts';
import { oneLine } from '../../core/format.ts';
import { sha256 } from '../../node/identity.ts';
import type { Creation } from './letters.ts';

const TITLE_CHARACTERS = 80;

/** The same for a repeat of the command, even one that comes after the hub has let go of it. */
export function sessionIdFor(commandId: string): string {
  return sha256(commandId).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** A session that is only asked for so far. Its host decides what the caller left open. */
export function plannedSession(id: string, host: string, wanted: Creation): Session {
  const { cwd, text, goal } = wanted;
  const subject = text?.trim() || goal?.condition || 'New session';
  return {
    ...AT_REST,
    live: true,
    queued: 0,
    id,
    claudeSessionId: id,
    title: wanted.title ?? oneLine(subject, TITLE_CHARACTERS),
    label: folderLabel(cwd),
    project: projectOf(cwd),
    cwd,
    extraDirs: wanted.extraDirs ?? [],
    branch: null,
    host,
    sandbox: null,
    ...UNPLACED,
    origin: 'ropewalk',
    state: 'unreachable',
    goal: null,
    model: wanted.model ?? 'default',
    effort: wanted.effort ?? 'medium',
    mode: wanted.mode ?? 'default',
    actualModel: null,
    lastActivityAt: Date.now(),
    usage: { tokens: 0, costUsd: 0, workMs: 0 },
  };
}
