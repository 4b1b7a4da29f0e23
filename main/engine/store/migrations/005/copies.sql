-- Pseudonymised copies. Where a copy stands is in its own last records; this only adds what they cannot say.

CREATE TABLE copies (
  cluster_id TEXT NOT NULL,
  target TEXT NOT NULL,
  progress TEXT NOT NULL,
  PRIMARY KEY (cluster_id, target)
) STRICT, WITHOUT ROWID;

-- A reference to the key, and never the key.
CREATE TABLE pseudonym_key (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  source TEXT NOT NULL,
  fingerprint TEXT NOT NULL
) STRICT;
