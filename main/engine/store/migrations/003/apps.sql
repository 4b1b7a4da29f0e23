-- This laptop's own setting: the hosts that it may ask for a runner's health. Nothing on the topic adds one.
CREATE TABLE runner_hosts (host TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- The last answer of each health URL. It depends on this laptop's network, so it is not shared.
CREATE TABLE runner_checks (
  url TEXT PRIMARY KEY,
  state TEXT NOT NULL,
  reason TEXT NOT NULL,
  checked_at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Changes whenever anything about an application does, so that readers can keep the rest in memory.
-- A counter would repeat itself after a rollback, so it is random.
CREATE TABLE app_stamps (
  workspace INTEGER NOT NULL,
  subject TEXT NOT NULL,
  stamp INTEGER NOT NULL DEFAULT (random() >> 12),
  PRIMARY KEY (workspace, subject)
) STRICT, WITHOUT ROWID;
INSERT INTO app_stamps (workspace, subject)
  SELECT DISTINCT workspace, subject FROM fields WHERE subject GLOB 'app://*';

CREATE TRIGGER app_field_set AFTER INSERT ON fields
WHEN new.subject GLOB 'app://*' BEGIN
  INSERT INTO app_stamps (workspace, subject) VALUES (new.workspace, new.subject)
  ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;

CREATE TRIGGER app_field_removed AFTER DELETE ON fields
WHEN old.subject GLOB 'app://*' BEGIN
  INSERT INTO app_stamps (workspace, subject) VALUES (old.workspace, old.subject)
  ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;

CREATE TRIGGER app_sighting_renewed AFTER UPDATE OF first_seen, last_seen, grade, detail ON sightings
WHEN new.subject GLOB 'app://*' BEGIN
  INSERT INTO app_stamps (workspace, subject) VALUES (new.workspace, new.subject)
  ON CONFLICT DO UPDATE SET stamp = excluded.stamp;
END;

CREATE TABLE inbox_dismissed (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  item TEXT NOT NULL,
  PRIMARY KEY (connection, item)
) STRICT, WITHOUT ROWID;
