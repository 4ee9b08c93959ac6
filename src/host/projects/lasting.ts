// Keeps a project's conversation current and bounded, however long it runs.
import { randomUUID } from 'node:crypto';
import { Digest } from '../../contract/agents.ts';
import type { Page } from '../../contract/conversation.ts';
import type { Item } from '../../contract/items.ts';
import {
  isBoundary,
  isDue,
  isWorthCarrying,
  RENEWED,
  recentMessages,
} from '../../core/project/renewal.ts';
import { defused } from '../../core/sender.ts';
import type { Conversation } from '../conversation/conversation.ts';
import { claudeIdOf } from '../sessions/record.ts';
import type { Run } from '../sessions/run.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { newsIn, toldOf } from './news.ts';

const HUB_PATIENCE_MS = 30_000;
const PAGES_SEARCHED = 20;
const MESSAGES_WANTED = 40;
const NO_DIGEST =
  'The project cannot be asked just now, so what you know of it may be out of date.';

/** The main items at the end, back to where `isEnough`. */
async function tail(conversation: Conversation, isEnough: (items: Item[]) => boolean) {
  let items: Item[] = [];
  let page: Page = conversation.latest();
  for (let read = 1; ; read++) {
    items = [...page.items.filter((item) => item.parentId === undefined), ...items];
    if (page.before === null || read === PAGES_SEARCHED || isEnough(items)) return items;
    page = await conversation.earlier(page.before);
  }
}

/** What Claude has in its context. */
async function stretchOf(session: SessionRunner) {
  const { record } = session;
  const all = await tail(await session.loadConversation(), (items) => items.some(isBoundary));
  const at = all.findLastIndex(isBoundary);
  // A rewind changes the first of these, and a compaction the second.
  const since = `${claudeIdOf(record)} ${all[at]?.id ?? ''}`;
  const briefed = record.briefed?.since === since ? record.briefed : undefined;
  return { boundary: all[at], items: all.slice(at + 1), since, briefed };
}

/**
 * Between turns: begins a fresh Claude conversation once this one has grown. `later`: the next
 * message must wait, since Claude Code has yet to say that it is idle.
 */
export async function renewIfDue(session: SessionRunner): Promise<'later' | undefined> {
  const { record, conversation, slot } = session;
  // Claude Code keeps a goal with its conversation, and compacts that by itself.
  if (record.goal?.status === 'active') return;
  const { items, briefed } = await stretchOf(session);
  if (!isDue(items, briefed?.characters ?? 0)) return;
  if (slot.run?.isWorking) return 'later';
  if (!(await session.canWindDown())) return;
  await slot.windDown();
  if (!slot.isVacant || session.isBeingRewound) return;
  session.services.db.transaction(() => {
    record.claudeIds.push(randomUUID());
    session.save();
    conversation.startSegment();
    conversation.note(RENEWED, 'cleared');
  });
  conversation.markCurrent();
}

async function askHub({ services, record }: SessionRunner, messageId: string | null) {
  const call = { sessionId: record.id, name: 'digest', input: {}, messageId };
  const answer = await services.hubCalls
    .ask(call, AbortSignal.timeout(HUB_PATIENCE_MS))
    .catch(() => undefined);
  return answer?.outcome === 'ok' ? Digest.parse(JSON.parse(answer.text)) : undefined;
}

async function carriedOver(conversation: Conversation): Promise<string> {
  const isUsersClear = (item: Item) => item.notice === 'cleared' && item.text !== RENEWED;
  const items = await tail(
    conversation,
    (read) => read.filter(isWorthCarrying).length >= MESSAGES_WANTED,
  );
  const messages = recentMessages(items.slice(items.findLastIndex(isUsersClear) + 1));
  return `[Recent messages of this conversation, all of them answered already]\n${messages}`;
}

/** Gets ready what Claude is to read ahead of a message. Call the result as that is delivered. */
export async function prepareNews(session: SessionRunner, messageId: string | null) {
  const digest = await askHub(session, messageId);
  const { boundary, items, since, briefed } = await stretchOf(session);
  const lastTurn = items.findLast(({ kind }) => kind === 'turn')?.turn;
  // A process that died may not have written down what it was told.
  const told = (lastTurn?.outcome !== 'failed' && briefed?.told) || {};
  const isFresh = boundary?.text === RENEWED && !items.some(({ kind }) => kind === 'user');
  const parts = [
    digest ? newsIn(digest, told) : NO_DIGEST,
    isFresh ? await carriedOver(session.conversation) : '',
  ];
  const text = parts.filter(Boolean).join('\n\n');
  return (run: Run) => {
    // The first digest is there in any fresh start, so only what piles up on it counts.
    const characters = briefed ? briefed.characters + text.length : 0;
    session.record.briefed = { since, told: digest ? toldOf(digest) : told, characters };
    // As a reminder, it never shows as a message.
    const reminder = `<system-reminder>\nFrom Ropewalk:\n\n${defused(text)}\n</system-reminder>`;
    if (text) run.process.send(randomUUID(), reminder, 'context');
  };
}
