-- What only a write to a cluster has: its diff, its problem and the way back. It holds no secret.
CREATE TABLE changes (
  id TEXT PRIMARY KEY REFERENCES activity (id) ON DELETE CASCADE,
  steps TEXT NOT NULL,
  problem TEXT,
  undo TEXT,
  no_undo TEXT,
  undoes TEXT
) STRICT, WITHOUT ROWID;

-- Activity events that wait for the governance topic. One that has only started waits for its end until `due_at`.
CREATE TABLE activity_outbox (
  id TEXT PRIMARY KEY,
  workspace INTEGER NOT NULL REFERENCES workspaces,
  record TEXT NOT NULL,
  due_at TEXT NOT NULL,
  problem TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE cache_authorizers (
  connection INTEGER PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
  settings TEXT NOT NULL
) STRICT;

CREATE TABLE cache_disks (
  connection INTEGER PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
  disks TEXT NOT NULL
) STRICT;

-- Since when each topic has been watched, and when a refresh last found it written or read.
CREATE TABLE topic_use (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  uuid TEXT,
  since TEXT NOT NULL,
  -- The sums of its end offsets and of the commits on it, which change when it is used.
  ends REAL,
  commits REAL,
  written_at TEXT,
  read_at TEXT,
  PRIMARY KEY (connection, topic)
) STRICT, WITHOUT ROWID;
-- Lag

ALTER TABLE cache_groups ADD offset_lag REAL;
ALTER TABLE cache_groups ADD uncounted TEXT;
ALTER TABLE cache_groups ADD lag_ms REAL;
ALTER TABLE cache_groups ADD lag_ms_at_least REAL NOT NULL DEFAULT 0;
ALTER TABLE cache_groups ADD verdict TEXT NOT NULL DEFAULT 'unknown';
ALTER TABLE cache_groups ADD reason TEXT NOT NULL DEFAULT 'It has not been judged yet.';
ALTER TABLE cache_groups ADD severity TEXT;
ALTER TABLE cache_groups ADD read_rate REAL;
ALTER TABLE cache_groups ADD write_rate REAL;
ALTER TABLE cache_groups ADD catch_up_ms REAL;
-- What the next refresh needs to know of the last few minutes.
ALTER TABLE cache_groups ADD trend TEXT;
UPDATE cache_groups SET offset_lag = lag, uncounted = iif(lag_at_least > 0, 'not-yet', NULL);

ALTER TABLE cache_group_offsets ADD offset_lag REAL;
ALTER TABLE cache_group_offsets ADD uncounted TEXT;
ALTER TABLE cache_group_offsets ADD lag_ms REAL;
ALTER TABLE cache_group_offsets ADD lost REAL NOT NULL DEFAULT 0;
ALTER TABLE cache_group_offsets ADD open_transaction_at INTEGER;
ALTER TABLE cache_group_offsets ADD waiting_since_ms INTEGER;
-- What was found after the commit: counts, offsets and times, and no payload.
ALTER TABLE cache_group_offsets ADD tally TEXT;
UPDATE cache_group_offsets SET offset_lag = lag, uncounted = iif(lag > 0, 'not-yet', NULL);

CREATE TABLE lag_series (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  subject TEXT NOT NULL,
  UNIQUE (connection, subject)
) STRICT;

-- One refresh, or several that were merged with age.
CREATE TABLE lag_rounds (
  id INTEGER PRIMARY KEY,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  from_ms INTEGER NOT NULL,
  until_ms INTEGER NOT NULL
) STRICT;

-- By round first, so that a refresh appends to the file, and does not touch a page for each group.
CREATE TABLE lag_points (
  round INTEGER NOT NULL REFERENCES lag_rounds ON DELETE CASCADE,
  series INTEGER NOT NULL,
  lag INTEGER NOT NULL,
  lag_ms INTEGER,
  in_offsets INTEGER NOT NULL,
  partial INTEGER NOT NULL,
  PRIMARY KEY (round, series)
) STRICT, WITHOUT ROWID;

-- Alerts

CREATE TABLE alert_rules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  kind TEXT NOT NULL,
  target TEXT NOT NULL,
  threshold REAL,
  for_ms INTEGER NOT NULL,
  clear_ms INTEGER NOT NULL,
  enabled INTEGER NOT NULL,
  -- How the last check went. Null before the first.
  coverage TEXT
) STRICT;

-- A row with no opened_at is a breach that has not lasted long enough yet.
CREATE TABLE alert_incidents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  rule INTEGER REFERENCES alert_rules ON DELETE SET NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  entity TEXT,
  title TEXT NOT NULL,
  detail TEXT NOT NULL,
  since TEXT NOT NULL,
  opened_at TEXT,
  good_since TEXT,
  unknown_why TEXT,
  closed_at TEXT,
  ending TEXT,
  notified INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE UNIQUE INDEX alert_incidents_live ON alert_incidents (rule, name) WHERE closed_at IS NULL;

-- Since when the end offsets of a topic that a silence rule covers have been as they are.
CREATE TABLE alert_topic_ends (
  topic INTEGER PRIMARY KEY REFERENCES cache_entities ON DELETE CASCADE,
  ends TEXT NOT NULL,
  since TEXT NOT NULL,
  seen_moving INTEGER NOT NULL
) STRICT;
