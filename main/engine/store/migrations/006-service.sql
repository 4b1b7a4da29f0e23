-- The idempotency keys that the governance topic has seen, as digests.
CREATE TABLE receipts (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  key TEXT NOT NULL,
  request TEXT NOT NULL,
  PRIMARY KEY (workspace, key)
) STRICT, WITHOUT ROWID;

-- Ids that a decision supersedes, and that its field may lack. Any other new decision is live, whatever came before.
CREATE TABLE awaited_decisions (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  id TEXT NOT NULL,
  PRIMARY KEY (workspace, id)
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO awaited_decisions
  SELECT d.workspace, older.value FROM decisions d, json_each(d.supersedes) older WHERE NOT EXISTS (
    SELECT 1 FROM decisions o
    WHERE o.workspace = d.workspace AND o.id = older.value AND o.subject = d.subject AND o.field = d.field
  );

DROP INDEX decisions_by_field;
CREATE INDEX decisions_by_field ON decisions (workspace, subject, field, live);

-- What Kafka last said about each of the service's destinations. Null where it would not say.
CREATE TABLE cache_destinations (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  checked_at TEXT NOT NULL,
  members INTEGER,
  lag INTEGER,
  dead_letters INTEGER,
  problem TEXT,
  PRIMARY KEY (workspace, name)
) STRICT;

-- What each tombstone took back, since the record has only a key. Only a service with destinations fills it.
CREATE TABLE taken_back (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  record_key BLOB NOT NULL,
  type TEXT NOT NULL,
  id TEXT,
  source TEXT,
  subject TEXT,
  field TEXT,
  noted_at INTEGER NOT NULL,
  PRIMARY KEY (workspace, record_key)
) STRICT;
CREATE INDEX taken_back_by_time ON taken_back (noted_at);

-- What was last read of the Ranger beside a cluster: from a saved server, the service's config or imported files.
CREATE TABLE rangers (
  connection INTEGER PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
  origin TEXT NOT NULL,
  endpoint INTEGER REFERENCES endpoints ON DELETE CASCADE,
  name TEXT NOT NULL,
  options TEXT NOT NULL,
  read_at TEXT,
  problem TEXT,
  digest TEXT,
  snapshot TEXT
) STRICT;

-- The service's incidents of which this laptop has notified.
CREATE TABLE service_incidents_told (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  incident TEXT NOT NULL,
  time TEXT NOT NULL,
  PRIMARY KEY (workspace, incident)
) STRICT, WITHOUT ROWID;

-- The endpoints and stores that came from a service's config, and go when they leave it.
CREATE TABLE declared_endpoints (endpoint INTEGER PRIMARY KEY REFERENCES endpoints ON DELETE CASCADE) STRICT;
CREATE TABLE declared_stores (store INTEGER PRIMARY KEY REFERENCES stores ON DELETE CASCADE) STRICT;

-- The script stays on the laptop that made it, since a query's literals may be personal.
CREATE TABLE flink_scripts (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  spec TEXT NOT NULL,
  script TEXT NOT NULL,
  PRIMARY KEY (workspace, name)
) STRICT;

-- What this laptop's Flink endpoints last said.
CREATE TABLE flink_reports (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  checked_at TEXT NOT NULL,
  report TEXT NOT NULL,
  PRIMARY KEY (workspace, name)
) STRICT;
