-- What this laptop learned from logs, Connect, documents and names. A source may be gone, so it is no cache.
CREATE TABLE sightings (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  subject TEXT NOT NULL,
  field TEXT NOT NULL,
  source TEXT NOT NULL,
  value TEXT NOT NULL,
  grade TEXT NOT NULL,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  -- When the source was first found to show it no more.
  ended_at TEXT,
  detail TEXT,
  shared INTEGER NOT NULL,
  -- Counts the changes since it was last compared with the team's observation.
  due INTEGER NOT NULL,
  PRIMARY KEY (workspace, subject, field, source)
) STRICT, WITHOUT ROWID;
CREATE INDEX sightings_by_source ON sightings (workspace, source);
CREATE INDEX sightings_due ON sightings (workspace) WHERE due > 0;

-- The keys of observations that wait for their tombstone.
CREATE TABLE retractions (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  record_key BLOB NOT NULL,
  PRIMARY KEY (workspace, record_key)
) STRICT, WITHOUT ROWID;

ALTER TABLE workspaces ADD COLUMN sharing_problem TEXT;

-- This laptop's own setting: the hosts that it may ask for a runner's health. Nothing on the topic adds one.
CREATE TABLE runner_hosts (host TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- The last answer of each health URL. It depends on this laptop's network, so it is not shared.
CREATE TABLE runner_checks (
  url TEXT PRIMARY KEY,
  state TEXT NOT NULL,
  reason TEXT NOT NULL,
  checked_at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Changes whenever anything about an application does, so that readers can keep the rest in memory.
-- A counter would repeat itself after a rollback, so it is random.
CREATE TABLE app_stamps (
  workspace INTEGER NOT NULL,
  subject TEXT NOT NULL,
  stamp INTEGER NOT NULL DEFAULT (random() >> 12),
  PRIMARY KEY (workspace, subject)
) STRICT, WITHOUT ROWID;
INSERT INTO app_stamps (workspace, subject)
  SELECT DISTINCT workspace, subject FROM fields WHERE subject GLOB 'app://*';

CREATE TRIGGER app_field_set AFTER INSERT ON fields
WHEN new.subject GLOB 'app://*' BEGIN
  INSERT INTO app_stamps (workspace, subject) VALUES (new.workspace, new.subject)
  ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;

CREATE TRIGGER app_field_removed AFTER DELETE ON fields
WHEN old.subject GLOB 'app://*' BEGIN
  INSERT INTO app_stamps (workspace, subject) VALUES (old.workspace, old.subject)
  ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;

CREATE TRIGGER app_sighting_renewed AFTER UPDATE OF first_seen, last_seen, grade, detail ON sightings
WHEN new.subject GLOB 'app://*' BEGIN
  INSERT INTO app_stamps (workspace, subject) VALUES (new.workspace, new.subject)
  ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;

CREATE TABLE inbox_dismissed (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  item TEXT NOT NULL,
  PRIMARY KEY (connection, item)
) STRICT, WITHOUT ROWID;

-- The last look at a topic's producers. Who they are is worked out at each read, from these and the catalog.
CREATE TABLE cache_surveys (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  topic_uuid TEXT,
  surveyed_at TEXT NOT NULL,
  survey TEXT NOT NULL,
  complete INTEGER NOT NULL,
  -- Older batches that a request log points at, with their producer ids.
  located TEXT NOT NULL,
  -- Stands for the topic's rows in log_appends when those were looked up.
  appends_mark TEXT NOT NULL,
  PRIMARY KEY (connection, topic)
) STRICT;

CREATE TABLE cache_producers (
  connection INTEGER NOT NULL,
  topic TEXT NOT NULL,
  position INTEGER NOT NULL,
  producer_id TEXT,
  writing TEXT NOT NULL,
  -- The application and client names that its headers give. Nothing else of a record is kept.
  headers TEXT NOT NULL,
  -- Where its latest batches are, to be joined to a request log.
  batches TEXT NOT NULL,
  PRIMARY KEY (connection, topic, position),
  FOREIGN KEY (connection, topic) REFERENCES cache_surveys ON DELETE CASCADE
) STRICT;

-- The last time that each cluster's request logger was turned on from this laptop.
CREATE TABLE request_log_runs (
  id TEXT PRIMARY KEY,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  cluster_id TEXT NOT NULL UNIQUE,
  topic TEXT NOT NULL,
  started_at TEXT NOT NULL,
  -- Null while the levels are being raised.
  until TEXT,
  restored_at TEXT
) STRICT;

-- Written before the broker is changed. A restore is owed while final_level is null.
CREATE TABLE request_log_brokers (
  run TEXT NOT NULL REFERENCES request_log_runs ON DELETE CASCADE,
  broker INTEGER NOT NULL,
  address TEXT NOT NULL,
  earlier TEXT NOT NULL,
  final_level TEXT,
  problem TEXT,
  PRIMARY KEY (run, broker)
) STRICT, WITHOUT ROWID;

-- A producer's pace at each survey. '' stands for the producers with no id.
CREATE TABLE writer_history (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  producer_id TEXT NOT NULL,
  time_ms INTEGER NOT NULL,
  app TEXT,
  bytes_per_second REAL NOT NULL,
  PRIMARY KEY (connection, topic, producer_id, time_ms)
) STRICT, WITHOUT ROWID;

CREATE TABLE cache_paces (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  producer_id TEXT NOT NULL,
  pace TEXT NOT NULL,
  PRIMARY KEY (connection, topic, producer_id)
) STRICT;

-- The background survey's last try at a topic. `ends` is the sum of its end offsets then.
CREATE TABLE cache_watched (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  tried_ms INTEGER NOT NULL,
  ends REAL NOT NULL,
  problem TEXT,
  PRIMARY KEY (connection, topic)
) STRICT, WITHOUT ROWID;

CREATE TABLE unwatched (connection INTEGER PRIMARY KEY REFERENCES connections ON DELETE CASCADE) STRICT;

CREATE TABLE cache_client_metrics (
  endpoint INTEGER PRIMARY KEY REFERENCES endpoints ON DELETE CASCADE,
  samples TEXT NOT NULL
) STRICT;

-- Who the brokers' logs show writing to a topic. Only allowed, successful writes. '' is "the log does not say".
CREATE TABLE log_writers (
  cluster_id TEXT NOT NULL,
  topic TEXT NOT NULL,
  -- With its type, as in User:ana.
  principal TEXT NOT NULL,
  client_id TEXT NOT NULL,
  transactional_id TEXT NOT NULL,
  -- request-log, authorizer-log or ranger-audit.
  source TEXT NOT NULL,
  host TEXT,
  software TEXT,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  -- False if the log's times have no zone and none was given, so that they may be hours off.
  zone_known INTEGER NOT NULL,
  PRIMARY KEY (cluster_id, topic, principal, client_id, transactional_id, source)
) STRICT, WITHOUT ROWID;

-- Who was given a producer id, from the request log's InitProducerId answers.
CREATE TABLE log_producer_ids (
  cluster_id TEXT NOT NULL,
  producer_id TEXT NOT NULL,
  principal TEXT NOT NULL,
  client_id TEXT NOT NULL,
  transactional_id TEXT NOT NULL,
  time TEXT NOT NULL,
  PRIMARY KEY (cluster_id, producer_id, principal, client_id)
) STRICT, WITHOUT ROWID;

-- Where a writer's batches landed, from the request log's Produce answers: the latest few for each writer,
-- connection and partition. The batch at that offset gives the producer id.
CREATE TABLE log_appends (
  cluster_id TEXT NOT NULL,
  topic TEXT NOT NULL,
  partition INTEGER NOT NULL,
  base_offset INTEGER NOT NULL,
  -- As the request gave it. It tells this batch from one at the same offset of a recreated topic.
  bytes INTEGER,
  principal TEXT NOT NULL,
  client_id TEXT NOT NULL,
  connection_id TEXT NOT NULL,
  throttle_ms REAL,
  time TEXT NOT NULL,
  PRIMARY KEY (cluster_id, topic, partition, base_offset)
) STRICT, WITHOUT ROWID;

-- How far a file or a topic has been read. A file's mark is the hash of its first line, so a copy is the same log.
CREATE TABLE log_reads (
  cluster_id TEXT NOT NULL,
  mark TEXT NOT NULL,
  name TEXT NOT NULL,
  position TEXT NOT NULL,
  kinds TEXT NOT NULL,
  events INTEGER NOT NULL,
  skipped INTEGER NOT NULL,
  read_at TEXT NOT NULL,
  PRIMARY KEY (cluster_id, mark)
) STRICT, WITHOUT ROWID;

CREATE TABLE log_follows (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  origin INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  time_zone TEXT,
  service TEXT,
  checked_at TEXT,
  problem TEXT,
  PRIMARY KEY (connection, topic)
) STRICT, WITHOUT ROWID;

CREATE TABLE log_denials (
  id INTEGER PRIMARY KEY,
  cluster_id TEXT NOT NULL,
  principal TEXT NOT NULL,
  operation TEXT NOT NULL,
  resource_type TEXT NOT NULL,
  resource TEXT NOT NULL,
  source TEXT NOT NULL,
  host TEXT,
  client_id TEXT,
  count INTEGER NOT NULL,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  UNIQUE (cluster_id, principal, operation, resource_type, resource, source)
) STRICT;

-- Each denial that was counted, so that logs which overlap count it once.
CREATE TABLE log_denial_events (
  denial INTEGER NOT NULL REFERENCES log_denials ON DELETE CASCADE,
  mark TEXT NOT NULL,
  PRIMARY KEY (denial, mark)
) STRICT, WITHOUT ROWID;

-- A log shows that a deletion was allowed. Only the cluster can say that it happened.
CREATE TABLE log_deletions (
  cluster_id TEXT NOT NULL,
  topic TEXT NOT NULL,
  PRIMARY KEY (cluster_id, topic)
) STRICT, WITHOUT ROWID;

-- The Connect and Prometheus servers beside a cluster. Settings hold references to secrets, never the secrets.
CREATE TABLE endpoints (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  settings TEXT NOT NULL,
  checked_at TEXT,
  answered_at TEXT,
  summary TEXT,
  problem TEXT,
  UNIQUE (connection, name)
) STRICT;

-- What Connect last said of each connector. Neither its config nor a trace is kept: both may hold a password.
CREATE TABLE cache_connectors (
  endpoint INTEGER NOT NULL REFERENCES endpoints ON DELETE CASCADE,
  name TEXT NOT NULL,
  connector TEXT NOT NULL,
  PRIMARY KEY (endpoint, name)
) STRICT, WITHOUT ROWID;
