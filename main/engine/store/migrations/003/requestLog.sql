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
