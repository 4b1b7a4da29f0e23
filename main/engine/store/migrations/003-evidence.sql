-- What this laptop learned from logs, Connect, documents and names. A source may be gone, so it is no cache.
CREATE TABLE sightings (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  subject TEXT NOT NULL,
  field TEXT NOT NULL,
  source TEXT NOT NULL,
  value TEXT NOT NULL,
  grade TEXT NOT NULL,
  first_seen TEXT NOT NULL,
  last_seen TEXT NOT NULL,
  -- When the source was first found to show it no more.
  ended_at TEXT,
  detail TEXT,
  shared INTEGER NOT NULL,
  -- Counts the changes since it was last compared with the team's observation.
  due INTEGER NOT NULL,
  PRIMARY KEY (workspace, subject, field, source)
) STRICT, WITHOUT ROWID;
CREATE INDEX sightings_by_source ON sightings (workspace, source);
CREATE INDEX sightings_due ON sightings (workspace) WHERE due > 0;

-- The keys of observations that wait for their tombstone.
CREATE TABLE retractions (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  record_key BLOB NOT NULL,
  PRIMARY KEY (workspace, record_key)
) STRICT, WITHOUT ROWID;

ALTER TABLE workspaces ADD COLUMN sharing_problem TEXT;
