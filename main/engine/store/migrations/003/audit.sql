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
