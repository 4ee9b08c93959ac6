import { join } from 'node:path';
import type { Hit, Search } from '../../contract/history.ts';
import type { Item } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Session } from '../../contract/sessions.ts';
import { parseGoalCommand } from '../../core/goal/command.ts';
import type { Mask } from '../../core/mod-safety/mask.ts';
import {
  holdsEveryTerm,
  matchExpression,
  searchableText,
  snippetMaker,
} from '../../core/search-text.ts';
import type { Database } from '../../node/database.ts';
import { badRequest } from '../../node/errors.ts';
import { OUR_ENTRYPOINT } from '../claude/environment.ts';
import { Journal } from '../conversation/journal.ts';
import type { TranscriptList } from '../history/transcript-list.ts';
import { toEntry } from '../transcripts/entry.ts';
import { readRange } from '../transcripts/lines.ts';
import { subagentFolder } from '../transcripts/subagents.ts';
import { documentId, sourceWord } from './index-format.ts';
import type { SearchIndex } from './search-index.ts';

interface Match {
  id: number;
  offset: number;
  length: number;
  itemId: string;
  source: string;
  claudeId: string;
}

interface Scope {
  db: Database;
  index: SearchIndex;
  transcripts: TranscriptList;
  /** The listed session that a transcript belongs to. */
  sessionOf(claudeId: string): Session | undefined;
  maskOf(claudeId: string): Mask | undefined;
}

/** Up to this many sessions, a filter goes into the query; with more, matches are common enough. */
const MAX_NAMED_SESSIONS = 150;
/** How long a search that does not wait for a whole build waits for the latest appends. */
const FRESHNESS_MS = 25;

function sourceClause(db: Database, claudeIds: string[]): string {
  const sql = 'SELECT id FROM sources WHERE claude_id IN (SELECT value FROM json_each(?))';
  const words = db
    .all<{ id: number }>(sql, JSON.stringify(claudeIds))
    .map(({ id }) => sourceWord(id));
  return ` AND source : (${words.join(' OR ') || 'none'})`;
}

function findMatches(db: Database, scope: Scope, search: Search, words: string): Match[] {
  const { project, state, from = 0, until, before, limit = LIMITS.searchHits } = search;
  const among = search.among && new Set(search.among);
  const passes = (claudeId: string) => {
    const session = scope.sessionOf(claudeId);
    return (
      session !== undefined &&
      (among?.has(session.id) ?? true) &&
      (project === undefined || session.project === project) &&
      (state === undefined || session.state === state)
    );
  };
  let expression = `text : (${words})`;
  if (project !== undefined || state !== undefined || among) {
    const wanted = scope.transcripts.all().flatMap(({ name }) => (passes(name) ? [name] : []));
    if (wanted.length <= MAX_NAMED_SESSIONS) expression += sourceClause(db, wanted);
  }
  const rows = db.iterate<Match>(
    `SELECT documents.id, offset, length, item_id AS itemId, name AS source, claude_id AS claudeId
     FROM words CROSS JOIN documents ON documents.id = words.rowid
       CROSS JOIN sources ON sources.id = documents.source
     WHERE words MATCH ? AND words.rowid >= CAST(? AS INTEGER) AND words.rowid < CAST(? AS INTEGER)
     ORDER BY words.rowid DESC`,
    expression,
    documentId(from),
    Math.min(documentId(until ?? Infinity), Number(before ?? Infinity)),
  );
  // A hidden match must not count towards the page, or `next` would confirm a guess at hidden text.
  const isHidden = (match: Match) =>
    scope.maskOf(match.claudeId) !== undefined &&
    readHit(scope, match, search.query, snippetMaker(search.query)).length === 0;
  const matches: Match[] = [];
  for (const row of rows) {
    if (passes(row.claudeId) && !isHidden(row) && matches.push(row) > limit) break;
  }
  return matches;
}

/** Nothing, if the file changed since it was indexed. */
function readHit(
  scope: Scope,
  match: Match,
  query: string,
  snippetOf: ReturnType<typeof snippetMaker>,
): Hit[] {
  const [name = '', subagent] = match.source.split('/');
  const transcript = scope.transcripts.get(name)?.path;
  const sessionId = scope.sessionOf(match.claudeId)?.id;
  if (!transcript || !sessionId) return [];
  const path = subagent ? join(subagentFolder(transcript), subagent) : transcript;
  const bytes = readRange(path, match.offset, match.length);
  const { record, events } = toEntry(path, { bytes, offset: match.offset, complete: false });
  // Ropewalk repeats `/goal` between turns, and the conversation shows only what was typed.
  const isUnshown = ({ id, kind, text }: Item) =>
    kind === 'user' &&
    record.entrypoint === OUR_ENTRYPOINT &&
    parseGoalCommand(text) !== undefined &&
    new Journal(scope.db, sessionId).segmentOf(id) === undefined;
  return events.flatMap((event) => {
    if (event.type !== 'item' || event.item.id !== match.itemId || isUnshown(event.item)) return [];
    const { id: itemId, kind, from, at } = event.item;
    const text = searchableText(event.item);
    const shown = scope.maskOf(match.claudeId)?.text(text) ?? text;
    // It matched only in what a mod hides.
    if (shown !== text && !holdsEveryTerm(shown, query)) return [];
    return { sessionId, itemId, ...snippetOf(shown), kind, from, at };
  });
}

export async function search(scope: Scope, input: Search, signal: AbortSignal | undefined) {
  const { query, before, wait, limit = LIMITS.searchHits } = input;
  if (before !== undefined && !/^\d+$/.test(before)) throw badRequest('before: not a cursor');
  const words = matchExpression(query);
  if (words === undefined) return { hits: [], next: null };
  if (wait) await scope.index.catchUp(signal);
  else if (scope.index.progress === 1) await scope.index.catchUp(AbortSignal.timeout(FRESHNESS_MS));

  const matches = scope.index.read((db) => findMatches(db, scope, input, words));
  const shown = matches.slice(0, limit);
  const snippetOf = snippetMaker(query);
  const found = shown.flatMap((match) =>
    readHit(scope, match, query, snippetOf).map((hit) => ({ hit, cursor: String(match.id) })),
  );
  return {
    hits: found.map(({ hit }) => hit),
    cursors: found.map(({ cursor }) => cursor),
    next: matches.length > limit ? String(shown.at(-1)?.id) : null,
  };
}
