-- What was last read of the Ranger beside a cluster: from a saved server, the service's config or imported files.
CREATE TABLE rangers (
  connection INTEGER PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
  origin TEXT NOT NULL,
  endpoint INTEGER REFERENCES endpoints ON DELETE CASCADE,
  name TEXT NOT NULL,
  options TEXT NOT NULL,
  read_at TEXT,
  problem TEXT,
  digest TEXT,
  snapshot TEXT
) STRICT;
