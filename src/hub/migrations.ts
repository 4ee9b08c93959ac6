/** The hub's durable state. Never edit a released entry; add one. */
export const HUB_MIGRATIONS = [
  `
  -- Only what the user set, so that a better default reaches everyone else.
  CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE listener (id INTEGER PRIMARY KEY CHECK (id = 1), port INTEGER NOT NULL) STRICT;

  CREATE TABLE sections (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    collapsed INTEGER NOT NULL
  ) STRICT;

  -- A row outlives its session, so that undoing a deletion brings its place back too.
  CREATE TABLE filing (
    session_id TEXT PRIMARY KEY,
    pinned INTEGER NOT NULL,
    archived INTEGER,
    section_id TEXT
  ) STRICT;
  `,
  `
  CREATE TABLE layouts (name TEXT PRIMARY KEY COLLATE NOCASE, json TEXT NOT NULL) STRICT;
  CREATE TABLE last_layout (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL) STRICT;

  -- Null leaves it to the session's parent.
  ALTER TABLE filing ADD COLUMN remote_control INTEGER;

  CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('owner', 'remote')),
    token_hash TEXT NOT NULL UNIQUE,
    paired_at INTEGER NOT NULL,
    last_seen_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE access (id INTEGER PRIMARY KEY CHECK (id = 1), settings TEXT NOT NULL) STRICT;

  CREATE TABLE schedules (id TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

  CREATE TABLE schedule_runs (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    schedule_id TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
    at INTEGER NOT NULL,
    cause TEXT NOT NULL,
    due_at INTEGER,
    event TEXT,
    status TEXT NOT NULL,
    reason TEXT,
    count INTEGER NOT NULL DEFAULT 1,
    session_id TEXT,
    text TEXT
  ) STRICT;
  CREATE INDEX runs_of_schedule ON schedule_runs (schedule_id);

  CREATE TABLE trigger_keys (
    schedule_id TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
    key TEXT NOT NULL,
    run_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (schedule_id, key)
  ) STRICT;

  CREATE TABLE briefs (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    summary TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    json TEXT NOT NULL
  ) STRICT;

  CREATE TABLE notifier (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    first_start_at INTEGER NOT NULL,
    push_key TEXT
  ) STRICT;
  CREATE TABLE notice_memory (session_id TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

  CREATE TABLE notices (
    seq INTEGER PRIMARY KEY,
    session_id TEXT,
    open INTEGER NOT NULL,
    json TEXT NOT NULL
  ) STRICT;

  -- With no device, it is of a browser that signed in with the install's token of that hash.
  CREATE TABLE push_subscriptions (
    id TEXT PRIMARY KEY,
    device_id TEXT REFERENCES devices (id) ON DELETE CASCADE,
    token_hash TEXT NOT NULL,
    json TEXT NOT NULL
  ) STRICT;

  CREATE TABLE telegram (id INTEGER PRIMARY KEY CHECK (id = 1), setup TEXT NOT NULL) STRICT;
  CREATE TABLE telegram_cards (key TEXT PRIMARY KEY, card TEXT NOT NULL) STRICT;
  `,
  `
  -- Other machines. The data is JSON, and belongs to the kind.
  CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    last_seen_at INTEGER
  ) STRICT;

  -- What is shown of their sessions while they cannot be asked.
  CREATE TABLE host_sessions (
    host TEXT NOT NULL REFERENCES hosts ON DELETE CASCADE,
    id TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (host, id)
  ) STRICT;

  CREATE TABLE hub (id TEXT NOT NULL) STRICT;
  INSERT INTO hub VALUES (hex(randomblob(16)));

  -- Work for other machines, until they have taken it. It outlives a host that is removed.
  CREATE TABLE waiting_letters (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,
    host TEXT NOT NULL,
    json TEXT NOT NULL
  ) STRICT;

  CREATE TABLE waiting_files (
    host TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    at INTEGER NOT NULL,
    base64 TEXT,
    PRIMARY KEY (host, id)
  ) STRICT;

  CREATE TABLE lent_folders (session_id TEXT, folder TEXT, PRIMARY KEY (session_id, folder)) STRICT;

  CREATE TABLE kin (session_id TEXT PRIMARY KEY, parent_id TEXT, role TEXT, project_id TEXT) STRICT;

  CREATE TABLE projects (id TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

  -- Messages whose threads are to work in a folder that the user picked.
  CREATE TABLE local_messages (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    host TEXT NOT NULL,
    cwd TEXT NOT NULL
  ) STRICT;

  CREATE TABLE memory_versions (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    version INTEGER NOT NULL,
    change_id TEXT NOT NULL,
    revision TEXT NOT NULL,
    entries TEXT NOT NULL,
    PRIMARY KEY (project_id, version),
    UNIQUE (project_id, change_id)
  ) STRICT;

  CREATE TABLE library_files (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    origin TEXT NOT NULL,
    path TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    hash TEXT NOT NULL,
    author TEXT NOT NULL,
    at INTEGER NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (project_id, origin),
    UNIQUE (project_id, path)
  ) STRICT;
  CREATE INDEX library_by_hash ON library_files (project_id, hash, bytes);
  CREATE INDEX library_by_time ON library_files (project_id, at DESC, path, words);

  -- What has been fetched from a host, with a note of what was left out.
  CREATE TABLE library_batches (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    id TEXT NOT NULL,
    note TEXT,
    PRIMARY KEY (project_id, id)
  ) STRICT;

  -- What a person has allowed a session's tool to do. The first call that needs it takes it.
  CREATE TABLE agent_approvals (
    request_id TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    call_id TEXT,
    at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE assignments (id TEXT PRIMARY KEY, json TEXT NOT NULL, report TEXT) STRICT;

  -- The text is null once it has been delivered or withdrawn.
  CREATE TABLE family_mail (
    id TEXT PRIMARY KEY,
    root_id TEXT NOT NULL,
    to_id TEXT NOT NULL,
    sender TEXT NOT NULL,
    files TEXT NOT NULL,
    text TEXT
  ) STRICT;
  CREATE INDEX waiting_mail ON family_mail (root_id) WHERE text IS NOT NULL;

  CREATE TABLE spend_caps (root_id TEXT PRIMARY KEY, usd REAL NOT NULL) STRICT;

  CREATE TABLE suggestions (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL,
    item_id TEXT,
    title TEXT NOT NULL,
    brief TEXT NOT NULL,
    status TEXT NOT NULL
  ) STRICT;
  CREATE INDEX suggestions_of_session ON suggestions (session_id);
  `,
];
