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
