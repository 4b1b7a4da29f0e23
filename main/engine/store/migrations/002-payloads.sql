-- Subjects, versions and payload fields. No table here holds a value from a record.

-- The schemas that records named, for when the registry cannot be asked.
CREATE TABLE cache_schemas (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  registry TEXT NOT NULL,
  ref TEXT NOT NULL,
  bundle TEXT NOT NULL,
  confirmed_at TEXT NOT NULL,
  -- When the registry was first seen to give another schema for this id.
  reused_at TEXT,
  PRIMARY KEY (connection, registry, ref)
) STRICT;

CREATE TABLE cache_subjects (
  id INTEGER PRIMARY KEY,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  registry TEXT NOT NULL,
  name TEXT NOT NULL,
  type TEXT,
  -- The full name of its latest version's record or first message.
  record_name TEXT,
  latest INTEGER,
  -- Of the latest version, to tell when it has changed.
  digest TEXT,
  compatibility TEXT,
  -- It has no level of its own, and follows the registry's.
  inherits INTEGER NOT NULL DEFAULT 0,
  checked_at TEXT NOT NULL,
  problem TEXT,
  UNIQUE (connection, name)
) STRICT;

CREATE TABLE cache_subject_versions (
  subject INTEGER NOT NULL REFERENCES cache_subjects ON DELETE CASCADE,
  version INTEGER NOT NULL,
  -- Both null for an old version that nobody has opened yet.
  schema_id INTEGER,
  bundle TEXT,
  PRIMARY KEY (subject, version)
) STRICT;
CREATE INDEX cache_subject_versions_by_id ON cache_subject_versions (schema_id);

CREATE TABLE cache_subject_links (
  subject INTEGER NOT NULL REFERENCES cache_subjects ON DELETE CASCADE,
  topic INTEGER NOT NULL REFERENCES cache_entities ON DELETE CASCADE,
  side TEXT NOT NULL,
  evidence TEXT NOT NULL,
  PRIMARY KEY (topic, subject, side, evidence)
) STRICT, WITHOUT ROWID;
CREATE INDEX cache_subject_links_by_subject ON cache_subject_links (subject);

CREATE TABLE cache_samples (
  topic INTEGER PRIMARY KEY REFERENCES cache_entities ON DELETE CASCADE,
  tried_at TEXT NOT NULL,
  problem TEXT,
  -- The sum of the end offsets at the time, which tells whether records have come since.
  end_offsets REAL,
  records INTEGER,
  -- The ids and names of the registry's schemas that were met.
  written_with TEXT,
  sample TEXT,
  -- The shape that drift is measured against: the first sample's, or the last accepted.
  baseline TEXT
) STRICT;

-- A digest of all that a topic's links and fields were derived from.
CREATE TABLE cache_field_sources (
  topic INTEGER PRIMARY KEY REFERENCES cache_entities ON DELETE CASCADE,
  digest TEXT NOT NULL
) STRICT;

-- Each topic's fields, derived from its subjects and its sample.
CREATE TABLE cache_fields (
  id INTEGER PRIMARY KEY,
  topic INTEGER NOT NULL REFERENCES cache_entities ON DELETE CASCADE,
  path TEXT NOT NULL,
  -- The last step of the path, decoded and in lower case.
  name TEXT NOT NULL,
  position INTEGER NOT NULL,
  -- The tags that its schema gives it; null for none.
  tags TEXT,
  detail TEXT NOT NULL,
  UNIQUE (topic, path)
) STRICT;
CREATE INDEX cache_fields_by_name ON cache_fields (name);
CREATE INDEX cache_fields_tagged ON cache_fields (topic) WHERE tags NOT NULL;

CREATE VIRTUAL TABLE cache_field_search USING fts5 (
  name, content = cache_fields, content_rowid = id, tokenize = trigram
);
CREATE TRIGGER cache_field_added AFTER INSERT ON cache_fields BEGIN
  INSERT INTO cache_field_search (rowid, name) VALUES (new.id, new.name);
END;
CREATE TRIGGER cache_field_removed AFTER DELETE ON cache_fields BEGIN
  INSERT INTO cache_field_search (cache_field_search, rowid, name) VALUES ('delete', old.id, old.name);
END;

-- How each topic is decoded. A side with no row is detected record by record.

CREATE TABLE decodings (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  side TEXT NOT NULL,
  settings TEXT NOT NULL,
  PRIMARY KEY (connection, topic, side)
) STRICT;

-- Saved queries. They stay on this laptop, and run on whichever cluster is chosen.
CREATE TABLE saved_queries (
  name TEXT PRIMARY KEY,
  query TEXT NOT NULL,
  saved_at TEXT NOT NULL
) STRICT;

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
