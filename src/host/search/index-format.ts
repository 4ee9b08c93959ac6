import type { CacheFormat } from '../history/cache.ts';

export const INDEX_FORMAT: CacheFormat = {
  name: 'search',
  version: 1,
  schema: `
    -- A transcript, or a subagent's, and how far it has been read.
    CREATE TABLE sources (
      id INTEGER PRIMARY KEY,
      name TEXT NOT NULL UNIQUE,
      claude_id TEXT NOT NULL,
      cwd TEXT,
      read_to INTEGER NOT NULL,
      -- Of the bytes just before read_to, to tell an append from a rewrite.
      seam TEXT NOT NULL,
      -- The file's size and time when it was last read.
      stamp TEXT NOT NULL
    ) STRICT;
    CREATE INDEX sources_by_session ON sources (claude_id);

    -- The text itself stays in the transcript. The id starts with the time: see documentId.
    CREATE TABLE documents (
      id INTEGER PRIMARY KEY,
      source INTEGER NOT NULL,
      offset INTEGER NOT NULL,
      length INTEGER NOT NULL,
      item_id TEXT NOT NULL
    ) STRICT;
    CREATE UNIQUE INDEX documents_by_source ON documents (source, item_id);

    CREATE VIRTUAL TABLE words USING fts5 (
      text, source, content = '', contentless_delete = 1, prefix = '2 3',
      tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
    );

    -- Each model call counts once, though it spans lines and is copied into forks.
    CREATE TABLE counted (hash INTEGER PRIMARY KEY, output INTEGER NOT NULL) STRICT;
    CREATE TABLE usage (
      quarter INTEGER NOT NULL,
      project TEXT NOT NULL,
      model TEXT NOT NULL,
      input INTEGER NOT NULL,
      output INTEGER NOT NULL,
      cache_read INTEGER NOT NULL,
      cache_write INTEGER NOT NULL,
      cost REAL,
      PRIMARY KEY (quarter, project, model)
    ) STRICT, WITHOUT ROWID;
  `,
  additions: [
    `
    -- The calls in each transcript that Ropewalk may have run, to compare with its usage reports.
    CREATE TABLE calls (
      claude_id TEXT NOT NULL,
      hash INTEGER NOT NULL,
      at INTEGER NOT NULL,
      model TEXT NOT NULL,
      input INTEGER NOT NULL,
      output INTEGER NOT NULL,
      cache_read INTEGER NOT NULL,
      cache_write INTEGER NOT NULL,
      PRIMARY KEY (claude_id, hash)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX calls_by_time ON calls (claude_id, at);
    `,
  ],
};

/** Every time zone's days begin on a quarter of an hour. */
export const QUARTER_MS = 15 * 60_000;

const IDS_PER_SECOND = 64;
const LATEST_MS = Date.UTC(3000, 0);

/** Ids in the order of time make "newest first" and date filters free. Take the next if it is used. */
export const documentId = (at: number): number =>
  Math.floor((Math.min(Math.max(at, 0), LATEST_MS) * IDS_PER_SECOND) / 1000);

/** The word by which a query keeps to one source. */
export const sourceWord = (id: number): string => `s${id}`;

export const stampOf = (size: number, modifiedAt: number): string => `${size} ${modifiedAt}`;
