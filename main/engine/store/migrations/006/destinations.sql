-- What Kafka last said about each of the service's destinations. Null where it would not say.
CREATE TABLE cache_destinations (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  checked_at TEXT NOT NULL,
  members INTEGER,
  lag INTEGER,
  dead_letters INTEGER,
  problem TEXT,
  PRIMARY KEY (workspace, name)
) STRICT;

-- What each tombstone took back, since the record has only a key. Only a service with destinations fills it.
CREATE TABLE taken_back (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  record_key BLOB NOT NULL,
  type TEXT NOT NULL,
  id TEXT,
  source TEXT,
  subject TEXT,
  field TEXT,
  noted_at INTEGER NOT NULL,
  PRIMARY KEY (workspace, record_key)
) STRICT;
CREATE INDEX taken_back_by_time ON taken_back (noted_at);
