-- Masking and the local activity log

-- Each mark of a sensitive field that this laptop has seen. Only an act on this laptop removes a row.
CREATE TABLE held_masks (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  subject TEXT NOT NULL,
  field TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (workspace, subject, field)
) STRICT, WITHOUT ROWID;

-- It names its cluster, and so outlives the connection.
CREATE TABLE activity (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  time TEXT NOT NULL,
  user TEXT NOT NULL,
  cluster TEXT NOT NULL,
  cluster_id TEXT,
  action TEXT NOT NULL,
  topic TEXT,
  fields TEXT NOT NULL,
  detail TEXT NOT NULL,
  outcome TEXT NOT NULL
) STRICT;

CREATE TABLE redriven (
  -- The topic's id, with its UUID: offsets start afresh when a topic is made again.
  topic TEXT NOT NULL,
  partition INTEGER NOT NULL,
  record_offset TEXT NOT NULL,
  time TEXT NOT NULL,
  PRIMARY KEY (topic, partition, record_offset)
) STRICT, WITHOUT ROWID;
