-- The idempotency keys that the governance topic has seen, as digests.
CREATE TABLE receipts (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  key TEXT NOT NULL,
  request TEXT NOT NULL,
  PRIMARY KEY (workspace, key)
) STRICT, WITHOUT ROWID;
