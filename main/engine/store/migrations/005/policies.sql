-- Policies

-- What this laptop has agreed to run. A revoked one stays, since withdrawing what it made needs its text.
CREATE TABLE policy_approvals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace INTEGER NOT NULL REFERENCES workspaces,
  cluster_id TEXT NOT NULL,
  policy TEXT NOT NULL,
  -- Null once revoked.
  connection INTEGER REFERENCES connections ON DELETE SET NULL,
  text TEXT NOT NULL,
  scope TEXT NOT NULL,
  automatic INTEGER NOT NULL,
  approved_at TEXT NOT NULL,
  last_run TEXT,
  problem TEXT,
  -- The changes that waited at the last run.
  pending TEXT NOT NULL DEFAULT '[]',
  UNIQUE (workspace, cluster_id, policy)
) STRICT;

CREATE TABLE policy_states (
  approval INTEGER NOT NULL REFERENCES policy_approvals ON DELETE CASCADE,
  entity TEXT NOT NULL,
  -- `plan` or `work`
  source TEXT NOT NULL,
  state TEXT NOT NULL,
  detail TEXT,
  PRIMARY KEY (approval, entity, source)
) STRICT, WITHOUT ROWID;

-- What a policy made on a server. A row is written before the change, and settled once that has ended.
CREATE TABLE policy_made (
  approval INTEGER NOT NULL REFERENCES policy_approvals,
  key TEXT NOT NULL,
  entity TEXT NOT NULL,
  label TEXT NOT NULL,
  data TEXT,
  change_id TEXT NOT NULL,
  settled INTEGER NOT NULL,
  time TEXT NOT NULL,
  PRIMARY KEY (approval, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE policy_log (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  workspace INTEGER NOT NULL REFERENCES workspaces,
  cluster_id TEXT NOT NULL,
  policy TEXT NOT NULL,
  time TEXT NOT NULL,
  level TEXT NOT NULL,
  entity TEXT,
  text TEXT NOT NULL,
  change_id TEXT
) STRICT;
CREATE INDEX policy_log_by_policy ON policy_log (workspace, cluster_id, policy);

-- Tells this data folder from the team's others.
CREATE TABLE policy_runner (id TEXT NOT NULL) STRICT;
INSERT INTO policy_runner VALUES (lower(hex(randomblob(8))));

CREATE INDEX fields_set ON fields (workspace, field) WHERE value = 'true';
