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
