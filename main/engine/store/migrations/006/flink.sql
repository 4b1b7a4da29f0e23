-- The script stays on the laptop that made it, since a query's literals may be personal.
CREATE TABLE flink_scripts (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  spec TEXT NOT NULL,
  script TEXT NOT NULL,
  PRIMARY KEY (workspace, name)
) STRICT;

-- What this laptop's Flink endpoints last said.
CREATE TABLE flink_reports (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  name TEXT NOT NULL,
  checked_at TEXT NOT NULL,
  report TEXT NOT NULL,
  PRIMARY KEY (workspace, name)
) STRICT;
