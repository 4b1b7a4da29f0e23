CREATE INDEX fields_of_quality ON fields (workspace, subject) WHERE field GLOB 'quality:check:*';
CREATE INDEX observations_of_quality ON observations (workspace, subject) WHERE field GLOB 'quality:state:*';

-- This laptop's latest result of each check, for the definition with that digest.
CREATE TABLE quality_results (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  subject TEXT NOT NULL,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  checked_at TEXT NOT NULL,
  outcome TEXT NOT NULL,
  -- The last run that could tell found a breach.
  breached INTEGER NOT NULL,
  PRIMARY KEY (connection, subject, name)
) STRICT, WITHOUT ROWID;

-- Each run counts in one fine and one coarse bucket. `severity` is the worst: 0 ok, 1 unknown, 2 breach.
CREATE TABLE quality_history (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  subject TEXT NOT NULL,
  step_ms INTEGER NOT NULL,
  from_ms INTEGER NOT NULL,
  name TEXT NOT NULL,
  runs INTEGER NOT NULL,
  breaches INTEGER NOT NULL,
  severity INTEGER NOT NULL,
  figure REAL,
  PRIMARY KEY (connection, subject, step_ms, from_ms, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX quality_history_by_age ON quality_history (step_ms, from_ms);

-- Where a topic's partitions ended, and since when, for a topic whose timestamps cannot tell its age.
CREATE TABLE quality_ends (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  subject TEXT NOT NULL,
  watch TEXT NOT NULL,
  PRIMARY KEY (connection, subject)
) STRICT, WITHOUT ROWID;

-- The definitions that may read masked fields on this laptop.
CREATE TABLE quality_approvals (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  subject TEXT NOT NULL,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  PRIMARY KEY (connection, subject, name)
) STRICT, WITHOUT ROWID;

-- The subject `*` stands for every topic that has a check.
CREATE TABLE quality_watches (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  subject TEXT NOT NULL,
  every TEXT NOT NULL,
  PRIMARY KEY (connection, subject)
) STRICT, WITHOUT ROWID;

-- The topics that an approved policy checks from this laptop, with its default checks.
CREATE TABLE quality_policies (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  subject TEXT NOT NULL,
  policy TEXT NOT NULL,
  every TEXT NOT NULL,
  checks TEXT NOT NULL,
  PRIMARY KEY (connection, subject, policy)
) STRICT, WITHOUT ROWID;
