-- Tables named cache_* hold what was discovered and can be rebuilt from the brokers.
-- All others hold what people wrote, which is never dropped.

CREATE TABLE connections (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  settings TEXT NOT NULL,
  cluster_id TEXT,
  -- Null: the governance topic is on this connection's own cluster.
  governance_connection INTEGER REFERENCES connections,
  workspace INTEGER REFERENCES workspaces,
  recording INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Governance

CREATE TABLE workspaces (
  id INTEGER PRIMARY KEY,
  cluster_id TEXT NOT NULL,
  topic TEXT NOT NULL,
  topic_uuid TEXT,
  topic_exists INTEGER,
  lost TEXT,
  read_at TEXT,
  read_problem TEXT,
  -- A value was erased, and old copies of it may still lie in the file.
  scrub_due INTEGER NOT NULL DEFAULT 0,
  UNIQUE (cluster_id, topic)
) STRICT;

CREATE TABLE workspace_offsets (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  partition INTEGER NOT NULL,
  next_offset INTEGER NOT NULL,
  PRIMARY KEY (workspace, partition)
) STRICT;

CREATE TABLE decisions (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  id TEXT NOT NULL,
  subject TEXT NOT NULL,
  field TEXT NOT NULL,
  value TEXT NOT NULL,
  supersedes TEXT NOT NULL,
  -- UTC with nine decimals, so that text order is time order.
  time TEXT NOT NULL,
  source TEXT NOT NULL,
  redacted INTEGER NOT NULL,
  live INTEGER NOT NULL DEFAULT 0,
  on_topic INTEGER NOT NULL,
  record_key BLOB,
  -- The record as written, so that fields this version does not know survive a republish.
  record TEXT NOT NULL,
  UNIQUE (workspace, id)
) STRICT;
CREATE INDEX decisions_by_field ON decisions (workspace, subject, field);
CREATE INDEX decisions_by_key ON decisions (workspace, record_key);
CREATE INDEX decisions_by_time ON decisions (workspace, time);

CREATE TABLE observations (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  subject TEXT NOT NULL,
  field TEXT NOT NULL,
  source TEXT NOT NULL,
  value TEXT NOT NULL,
  time TEXT NOT NULL,
  record_key BLOB,
  record TEXT NOT NULL,
  UNIQUE (workspace, subject, field, source)
) STRICT;
CREATE INDEX observations_by_key ON observations (workspace, record_key);

-- Activity, and event types that this version does not know.
CREATE TABLE other_events (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  id TEXT NOT NULL,
  type TEXT NOT NULL,
  record_key BLOB,
  record TEXT NOT NULL,
  UNIQUE (workspace, id)
) STRICT;
CREATE INDEX other_events_by_key ON other_events (workspace, record_key);

-- The bytes stay on the broker: a bad record may hold a secret that nobody could erase here.
CREATE TABLE set_aside (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  partition INTEGER NOT NULL,
  record_offset INTEGER NOT NULL,
  reason TEXT NOT NULL,
  time TEXT NOT NULL,
  PRIMARY KEY (workspace, partition, record_offset)
) STRICT;

-- A row names its decision and holds no copy of it, so erasing the decision is enough.
CREATE TABLE outbox (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace INTEGER NOT NULL REFERENCES workspaces,
  decision TEXT NOT NULL,
  -- The connection to send it through. Null once that is removed: any of the workspace's may then.
  via INTEGER REFERENCES connections ON DELETE SET NULL,
  problem TEXT,
  UNIQUE (workspace, decision)
) STRICT;

-- Current values, derived from decisions and observations.
CREATE TABLE fields (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  subject TEXT NOT NULL,
  field TEXT NOT NULL,
  value TEXT NOT NULL,
  conflict INTEGER NOT NULL,
  PRIMARY KEY (workspace, subject, field)
) STRICT, WITHOUT ROWID;
CREATE INDEX fields_in_conflict ON fields (workspace) WHERE conflict;

-- One row per entity with any current value, in the shape that lists and search need.
CREATE TABLE annotations (
  id INTEGER PRIMARY KEY,
  workspace INTEGER NOT NULL REFERENCES workspaces,
  subject TEXT NOT NULL,
  cluster_id TEXT,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  metadata TEXT NOT NULL,
  text TEXT NOT NULL,
  UNIQUE (workspace, subject)
) STRICT;

CREATE VIRTUAL TABLE annotation_search USING fts5 (
  text, content = annotations, content_rowid = id, tokenize = trigram
);
CREATE TRIGGER annotation_added AFTER INSERT ON annotations BEGIN
  INSERT INTO annotation_search (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER annotation_removed AFTER DELETE ON annotations BEGIN
  INSERT INTO annotation_search (annotation_search, rowid, text) VALUES ('delete', old.id, old.text);
END;

-- Cache

CREATE TABLE cache_parts (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  part TEXT NOT NULL,
  state TEXT NOT NULL,
  synced_at TEXT,
  problem TEXT,
  PRIMARY KEY (connection, part)
) STRICT;

CREATE TABLE cache_brokers (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  id INTEGER NOT NULL,
  host TEXT,
  port INTEGER,
  rack TEXT,
  leaders INTEGER NOT NULL,
  replicas INTEGER NOT NULL,
  size_bytes INTEGER,
  problem TEXT,
  PRIMARY KEY (connection, id)
) STRICT;

CREATE TABLE cache_entities (
  id INTEGER PRIMARY KEY,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  subject TEXT NOT NULL,
  UNIQUE (connection, kind, name)
) STRICT;
CREATE INDEX cache_entities_by_subject ON cache_entities (subject);

CREATE VIRTUAL TABLE cache_name_search USING fts5 (
  name, content = cache_entities, content_rowid = id, tokenize = trigram
);
CREATE TRIGGER cache_entity_added AFTER INSERT ON cache_entities BEGIN
  INSERT INTO cache_name_search (rowid, name) VALUES (new.id, new.name);
END;
CREATE TRIGGER cache_entity_removed AFTER DELETE ON cache_entities BEGIN
  INSERT INTO cache_name_search (cache_name_search, rowid, name) VALUES ('delete', old.id, old.name);
END;

CREATE TABLE cache_topics (
  entity INTEGER PRIMARY KEY REFERENCES cache_entities ON DELETE CASCADE,
  uuid TEXT,
  internal INTEGER NOT NULL,
  partitions INTEGER NOT NULL,
  replication_factor INTEGER NOT NULL,
  under_replicated INTEGER NOT NULL,
  offline INTEGER NOT NULL,
  records_at_most INTEGER,
  size_bytes INTEGER,
  cleanup_policy TEXT,
  retention_ms REAL,
  config_set TEXT
) STRICT;

CREATE TABLE cache_partitions (
  topic INTEGER NOT NULL REFERENCES cache_topics ON DELETE CASCADE,
  partition INTEGER NOT NULL,
  leader INTEGER,
  replicas TEXT NOT NULL,
  in_sync TEXT NOT NULL,
  start_offset INTEGER,
  end_offset INTEGER,
  size_bytes INTEGER,
  PRIMARY KEY (topic, partition)
) STRICT, WITHOUT ROWID;

-- Most topics share one of a few configurations, so each is stored once, under its hash.
CREATE TABLE cache_config_sets (
  hash TEXT PRIMARY KEY,
  entries TEXT NOT NULL
) STRICT;

CREATE TABLE cache_groups (
  entity INTEGER PRIMARY KEY REFERENCES cache_entities ON DELETE CASCADE,
  type TEXT NOT NULL,
  protocol_type TEXT NOT NULL,
  state TEXT NOT NULL,
  coordinator INTEGER,
  assignor TEXT,
  members TEXT,
  topics TEXT NOT NULL,
  lag REAL,
  lag_at_least REAL NOT NULL,
  lag_unknown TEXT,
  problem TEXT
) STRICT;

CREATE TABLE cache_group_offsets (
  consumer_group INTEGER NOT NULL REFERENCES cache_groups ON DELETE CASCADE,
  topic TEXT NOT NULL,
  partition INTEGER NOT NULL,
  committed INTEGER,
  end_offset INTEGER,
  lag REAL,
  lag_unknown TEXT,
  client_id TEXT,
  PRIMARY KEY (consumer_group, topic, partition)
) STRICT, WITHOUT ROWID;

CREATE TABLE cache_acls (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  principal TEXT NOT NULL,
  permission TEXT NOT NULL,
  operation TEXT NOT NULL,
  resource_type TEXT NOT NULL,
  pattern_type TEXT NOT NULL,
  resource_name TEXT NOT NULL,
  host TEXT NOT NULL
) STRICT;
CREATE INDEX cache_acls_by_principal ON cache_acls (connection, principal);

CREATE TABLE cache_quotas (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  user TEXT,
  client_id TEXT,
  ip TEXT,
  defaults TEXT NOT NULL,
  limits TEXT NOT NULL
) STRICT;

-- One row per edge and source of evidence.
CREATE TABLE cache_edges (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  origin TEXT NOT NULL,
  target TEXT NOT NULL,
  relation TEXT NOT NULL,
  source TEXT NOT NULL,
  grade TEXT NOT NULL,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  current INTEGER NOT NULL,
  PRIMARY KEY (connection, origin, target, relation, source)
) STRICT, WITHOUT ROWID;
CREATE INDEX cache_edges_by_target ON cache_edges (connection, target);
