import type { Origin } from '../../contract/choices.ts';
import type { Session } from '../../contract/sessions.ts';
import { outsideState } from '../../core/session-state.ts';
import { folderOf, titleOf } from '../../core/transcript-summary.ts';
import { OUR_ENTRYPOINT } from '../claude/environment.ts';
import { hasRunHere, NEVER, newRecord, type SessionRecord } from '../sessions/record.ts';
import { findLinkedWorktree } from '../worktrees/checkout-state.ts';
import type { Outside } from './surroundings.ts';

function originOf(entrypoint: string | undefined): Origin {
  if (entrypoint === 'local-agent' || entrypoint?.startsWith('claude-desktop')) return 'desktop';
  if (entrypoint?.startsWith('sdk-')) return 'sdk';
  return /vscode|jetbrains/.test(entrypoint ?? '') ? 'editor' : 'terminal';
}

const PLACES: Record<Origin, string> = {
  terminal: 'a terminal',
  editor: 'an editor',
  desktop: 'the Claude app',
  sdk: 'another program',
  ropewalk: 'Ropewalk',
};

/** A record for a conversation that Ropewalk has only found; none if there is nothing to show. */
export function foundRecord(claudeId: string, outside: Outside): SessionRecord | undefined {
  const { facts, holder, desktop } = outside;
  const origin = desktop ? 'desktop' : originOf(facts.entrypoint ?? holder?.entrypoint);
  // A program's process with no conversation yet is a spare, ours among them.
  const isWaitingForPerson = (holder && origin !== 'sdk') || outside.isOpenInDesktop;
  if (facts.firstText === undefined && !isWaitingForPerson) return undefined;
  const cwd =
    (desktop?.configDir && desktop.cwd) ??
    folderOf(facts, findLinkedWorktree) ??
    desktop?.cwd ??
    holder?.cwd;
  return {
    ...newRecord(claudeId, String(cwd ?? ''), [], {
      model: 'default',
      effort: null,
      mode: 'default',
    }),
    origin,
    titleSource: 'transcript',
    unchosen: ['model', 'effort'],
    journalSince: NEVER,
    lastActivityAt: 0,
  };
}

function readOnlyReason({ holder, desktop, isOpenInDesktop }: Outside, isWorking: boolean) {
  if (desktop?.remote) return 'The Claude app runs this session on another machine.';
  if (desktop?.configDir) return 'This session belongs to the Claude app.';
  if (isOpenInDesktop) return 'This session is open in the Claude app.';
  if (holder) return `This session is open in ${PLACES[originOf(holder.entrypoint)]}.`;
  return isWorking ? 'This session seems to be working elsewhere.' : null;
}

function titleWith(record: SessionRecord, { facts, desktop }: Outside): string {
  if (record.titleSource === 'user') return record.title;
  const found = record.titleSource === 'transcript' ? titleOf(facts) : facts.customTitle;
  return desktop?.title ?? found ?? record.title;
}

/** `own` is the session as Ropewalk knows it. Whoever else runs it, or ran it last, knows better. */
export function withOutside(own: Session, record: SessionRecord, outside: Outside): Session {
  const { facts, holder, desktop, pending } = outside;
  const always = {
    ...own,
    title: titleWith(record, outside),
    archived: desktop?.archived ?? false,
    desktop: own.origin === 'desktop' ? (desktop?.linkId ? 'link' : 'raise') : null,
    remote: desktop?.remote ?? false,
  } as const;
  const writtenAt = facts.lastActivityAt ?? outside.modifiedAt;
  const isOthers = facts.lastEntrypoint !== OUR_ENTRYPOINT && writtenAt > record.lastActivityAt;
  const isHeld = holder !== undefined || outside.isOpenInDesktop;
  if (own.live || !(isHeld || isOthers || !hasRunHere(record))) {
    return { ...always, readOnly: readOnlyReason(outside, false) };
  }

  const lastActivityAt =
    Math.max(record.lastActivityAt, writtenAt || (desktop?.lastActivityAt ?? 0)) ||
    Number(holder?.startedAt) ||
    0;
  // Whoever closed their terminal has seen its last answer, and nobody reads a script's.
  const hasAnswer = facts.ending !== undefined && !facts.wasStopped;
  const isNews = isHeld && own.origin !== 'sdk' && hasAnswer && writtenAt > record.seenAt;
  const { state, derived } = outsideState({
    hookIsAsking: pending.length > 0,
    process: holder ? { status: holder.status } : outside.holderDied ? 'gone' : undefined,
    ending: facts.ending ?? 'answered',
    silentMs: Date.now() - writtenAt,
    unread: record.unread || isNews,
  });
  const isWaiting = state === 'needs-you' && pending.length === 0;
  // The outcome is that of the last work here, which other work has followed.
  const { outcome: _, ...common } = always;
  return {
    ...common,
    state,
    derived,
    live: isHeld || state === 'working',
    readOnly: readOnlyReason(outside, state === 'working'),
    pending,
    activity: isWaiting ? `Waiting there: ${holder?.waitingFor ?? 'input needed'}` : null,
    failure: state === 'failed' ? 'Its last turn ended in an API error.' : null,
    branch: facts.branch ?? desktop?.branch ?? own.branch,
    actualModel: facts.model ?? own.actualModel,
    pid: holder?.pid ?? null,
    lastActivityAt,
  };
}
