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
