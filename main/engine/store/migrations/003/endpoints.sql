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
