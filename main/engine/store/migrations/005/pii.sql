-- Why this laptop could not scan a topic. It is not shared, since another login may get further.
CREATE TABLE pii_failures (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  problem TEXT NOT NULL,
  PRIMARY KEY (connection, topic)
) STRICT, WITHOUT ROWID;
