/** The host's durable state: what transcripts lack. Never edit a released entry; add one. */
export const HOST_MIGRATIONS = [
  `
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    command_id TEXT UNIQUE,
    record TEXT NOT NULL
  ) STRICT;

  -- Every accepted message stays, so that sending its id again is a no-op.
  CREATE TABLE messages (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('prompt', 'context')),
    state TEXT NOT NULL CHECK (state IN ('queued', 'steering', 'delivered', 'cancelled')),
    attachments TEXT NOT NULL,
    text TEXT NOT NULL
  ) STRICT;
  CREATE INDEX messages_by_session ON messages (session_id, state);

  -- A session has one segment per transcript; /clear starts the next.
  CREATE TABLE journal (
    session_id TEXT NOT NULL,
    segment INTEGER NOT NULL,
    id TEXT NOT NULL,
    after TEXT,
    at INTEGER NOT NULL,
    item TEXT NOT NULL,
    output TEXT,
    UNIQUE (session_id, id)
  ) STRICT;

  CREATE TABLE attachments (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    bytes INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE trust (
    root TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (root, fingerprint)
  ) STRICT;

  -- Deleted sessions. Their files wait in the trash folder, and their other rows stay until then.
  CREATE TABLE trash (
    id TEXT PRIMARY KEY,
    deleted_at INTEGER NOT NULL,
    title TEXT NOT NULL,
    record TEXT NOT NULL,
    files TEXT NOT NULL
  ) STRICT;

  CREATE TABLE plan_limits (name TEXT PRIMARY KEY, report TEXT NOT NULL) STRICT;

  CREATE TABLE processes (
    mark TEXT PRIMARY KEY,
    pid INTEGER NOT NULL,
    started REAL NOT NULL
  ) STRICT;
  `,
  `
  -- A tree is a git tree in the named snapshot store.
  CREATE TABLE checkpoints (
    session_id TEXT NOT NULL,
    item_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    opens_turn INTEGER NOT NULL,
    folder TEXT NOT NULL,
    store TEXT NOT NULL,
    head TEXT,
    ignored TEXT NOT NULL,
    tree TEXT,
    problem TEXT,
    PRIMARY KEY (session_id, item_id)
  ) STRICT;

  CREATE TABLE rewinds (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    store TEXT,
    tree TEXT,
    entry TEXT NOT NULL
  ) STRICT;

  CREATE TABLE worktrees (path TEXT PRIMARY KEY, branch TEXT, base TEXT, removed_at TEXT) STRICT;

  CREATE TABLE side_exchanges (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL,
    chat_id TEXT NOT NULL,
    question TEXT NOT NULL,
    text TEXT NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('asking', 'answered', 'failed')),
    at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX side_exchanges_by_session ON side_exchanges (session_id);

  CREATE TABLE contexts (session_id TEXT PRIMARY KEY, use TEXT NOT NULL) STRICT;

  CREATE TABLE request_outcomes (
    id TEXT PRIMARY KEY,
    outcome TEXT NOT NULL,
    at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX request_outcomes_by_time ON request_outcomes (at);
  `,
  `
  -- For the model, or for a git site. The filter adds them to requests, so they cannot be hashed.
  CREATE TABLE sandbox_keys (name TEXT PRIMARY KEY, secret TEXT NOT NULL) STRICT;

  CREATE TABLE sandbox_settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  ALTER TABLE messages ADD COLUMN sender TEXT;

  -- What sessions have to tell the hub, until it has answered.
  CREATE TABLE hub_calls (id TEXT PRIMARY KEY, call TEXT NOT NULL) STRICT;

  -- The files that a session has given to its project's Library, as they were then.
  CREATE TABLE handed_files (
    session_id TEXT NOT NULL,
    source TEXT NOT NULL,
    stamp TEXT NOT NULL,
    hash TEXT,
    PRIMARY KEY (session_id, source)
  ) STRICT;

  -- What mods have taken off the screen. It is replaced wherever the host tells of the session.
  CREATE TABLE hidden_text (
    session_id TEXT NOT NULL,
    text TEXT NOT NULL,
    shown TEXT NOT NULL,
    PRIMARY KEY (session_id, text)
  ) STRICT;

  CREATE TABLE mods (name TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

  -- Has a row while all mods are switched off.
  CREATE TABLE mods_off (id INTEGER PRIMARY KEY) STRICT;
  `,
  `
  -- Has a row from before a workspace operation's first change until it is complete or rolled back.
  CREATE TABLE operations (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL,
    root TEXT NOT NULL,
    kind TEXT NOT NULL,
    intent TEXT NOT NULL
  ) STRICT;

  -- A session's own changes, and what its rewinds and reverts replaced.
  CREATE TABLE change_sets (
    session_id TEXT NOT NULL,
    id TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('turn', 'rewind', 'revert')),
    at INTEGER NOT NULL,
    directory TEXT NOT NULL,
    store TEXT NOT NULL,
    tree TEXT,
    data TEXT NOT NULL,
    PRIMARY KEY (session_id, id, directory)
  ) STRICT;

  -- Format 3 has no snapshot of a turn's end, so each turn lasts until the session's next checkpoint.
  INSERT INTO change_sets
  SELECT session_id, item_id, 'turn', at, folder, store, tree, json_object('startTree', tree, 'endTree', next)
  FROM (
    SELECT *, lead(tree) OVER (PARTITION BY session_id, folder, store ORDER BY at) AS next
    FROM checkpoints WHERE tree IS NOT NULL
  ) WHERE next IS NOT tree;

  INSERT INTO change_sets
  SELECT session_id, id, iif(files ->> 'paths' IS NULL, 'rewind', 'revert'), at, files ->> 'folder',
    store, tree, json_object('startTree', tree, 'onlyPaths', files -> 'paths')
  FROM (SELECT *, entry -> '$.replaced.files' AS files FROM rewinds WHERE store IS NOT NULL);

  UPDATE rewinds SET entry = json_set(entry, '$.replaced.files',
    json_object('isRevert', json(iif(entry ->> '$.replaced.files.paths' IS NULL, 'false', 'true'))))
  WHERE store IS NOT NULL;
  ALTER TABLE rewinds DROP COLUMN store;
  ALTER TABLE rewinds DROP COLUMN tree;

  ALTER TABLE checkpoints DROP COLUMN ignored;
  ALTER TABLE checkpoints ADD COLUMN permissions TEXT;
  CREATE INDEX checkpoints_by_folder ON checkpoints (folder, at);

  ALTER TABLE worktrees ADD COLUMN project TEXT;
  ALTER TABLE worktrees ADD COLUMN origin TEXT NOT NULL DEFAULT 'ropewalk';
  ALTER TABLE worktrees ADD COLUMN name TEXT;
  ALTER TABLE worktrees ADD COLUMN pending TEXT;

  -- Each increase of the token totals of a claude process. It outlives the session.
  CREATE TABLE usage_reports (
    claude_id TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    at INTEGER NOT NULL,
    project TEXT NOT NULL,
    model TEXT NOT NULL,
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cache_read INTEGER NOT NULL,
    cache_write INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX usage_reports_by_process ON usage_reports (claude_id, started_at, at);

  CREATE TABLE machine_settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  `,
];
