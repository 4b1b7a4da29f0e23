-- The idempotency keys that the governance topic has seen, as digests.
CREATE TABLE receipts (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  key TEXT NOT NULL,
  request TEXT NOT NULL,
  PRIMARY KEY (workspace, key)
) STRICT, WITHOUT ROWID;

-- Ids that a decision supersedes, and that its field may lack. Any other new decision is live, whatever came before.
CREATE TABLE awaited_decisions (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  id TEXT NOT NULL,
  PRIMARY KEY (workspace, id)
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO awaited_decisions
  SELECT d.workspace, older.value FROM decisions d, json_each(d.supersedes) older WHERE NOT EXISTS (
    SELECT 1 FROM decisions o
    WHERE o.workspace = d.workspace AND o.id = older.value AND o.subject = d.subject AND o.field = d.field
  );

DROP INDEX decisions_by_field;
CREATE INDEX decisions_by_field ON decisions (workspace, subject, field, live);
