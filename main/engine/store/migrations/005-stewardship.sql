-- A store's name is in its ids, so it means one thing on the whole laptop.
CREATE TABLE stores (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  name TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  settings TEXT NOT NULL,
  checked_at TEXT,
  synced_at TEXT,
  summary TEXT,
  gaps TEXT NOT NULL DEFAULT '[]',
  problem TEXT
) STRICT;

CREATE TABLE cache_store_roles (
  store INTEGER PRIMARY KEY REFERENCES stores ON DELETE CASCADE,
  roles TEXT NOT NULL
) STRICT;

CREATE TABLE cache_store_schemas (
  store INTEGER PRIMARY KEY REFERENCES stores ON DELETE CASCADE,
  schemas TEXT NOT NULL
) STRICT;

CREATE TABLE cache_datasets (
  id INTEGER PRIMARY KEY,
  store INTEGER NOT NULL REFERENCES stores ON DELETE CASCADE,
  subject TEXT NOT NULL UNIQUE,
  -- Its names and its comment, in lower case.
  text TEXT NOT NULL,
  facts TEXT NOT NULL,
  -- Null where the store does not tell.
  grants TEXT,
  field_count INTEGER NOT NULL,
  -- Of its fields, which are written again only when they change.
  digest TEXT NOT NULL
) STRICT;
CREATE INDEX cache_datasets_by_store ON cache_datasets (store);

CREATE TABLE cache_dataset_fields (
  dataset INTEGER NOT NULL REFERENCES cache_datasets ON DELETE CASCADE,
  path TEXT NOT NULL,
  position INTEGER NOT NULL,
  -- Its name and its comment, in lower case.
  text TEXT NOT NULL,
  facts TEXT NOT NULL,
  PRIMARY KEY (dataset, path)
) STRICT, WITHOUT ROWID;

-- Glossary

CREATE INDEX fields_linking_terms ON fields (workspace, field) WHERE field >= 'term:' AND field < 'term;';

-- What name rules offer each entity. Every laptop works it out by itself, so it is not shared.
CREATE TABLE rule_values (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  subject TEXT NOT NULL,
  field TEXT NOT NULL,
  -- Null when the rules of the highest priority disagree.
  value TEXT,
  offers TEXT NOT NULL,
  PRIMARY KEY (workspace, subject, field)
) STRICT, WITHOUT ROWID;

-- The topics, groups, tables and indexes that have come, gone or changed their fields since rules were applied.
CREATE TABLE rules_due (subject TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE VIEW known_rules AS
  SELECT 1 FROM workspaces w CROSS JOIN fields f
    ON f.workspace = w.id AND f.subject >= 'rule://' AND f.subject < 'rule:/0';

CREATE TRIGGER rules_see_entity AFTER INSERT ON cache_entities WHEN EXISTS (SELECT 1 FROM known_rules) BEGIN
  INSERT INTO rules_due VALUES (new.subject) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER rules_lose_entity AFTER DELETE ON cache_entities WHEN EXISTS (SELECT 1 FROM known_rules) BEGIN
  INSERT INTO rules_due VALUES (old.subject) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER rules_see_field AFTER INSERT ON cache_fields WHEN EXISTS (SELECT 1 FROM known_rules) BEGIN
  INSERT INTO rules_due SELECT subject FROM cache_entities WHERE id = new.topic ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER rules_lose_field AFTER DELETE ON cache_fields WHEN EXISTS (SELECT 1 FROM known_rules) BEGIN
  INSERT INTO rules_due SELECT subject FROM cache_entities WHERE id = old.topic ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER rules_see_dataset AFTER INSERT ON cache_datasets WHEN EXISTS (SELECT 1 FROM known_rules) BEGIN
  INSERT INTO rules_due VALUES (new.subject) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER rules_see_columns AFTER UPDATE OF digest ON cache_datasets
WHEN new.digest <> old.digest AND EXISTS (SELECT 1 FROM known_rules) BEGIN
  INSERT INTO rules_due VALUES (new.subject) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER rules_lose_dataset AFTER DELETE ON cache_datasets WHEN EXISTS (SELECT 1 FROM known_rules) BEGIN
  INSERT INTO rules_due VALUES (old.subject) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER rules_see_connection AFTER UPDATE OF workspace ON connections
WHEN new.workspace IS NOT old.workspace BEGIN
  INSERT INTO rules_due SELECT subject FROM cache_entities WHERE connection = new.id ON CONFLICT DO NOTHING;
  INSERT INTO rules_due SELECT d.subject FROM cache_datasets d JOIN stores s ON s.id = d.store
    WHERE s.connection = new.id ON CONFLICT DO NOTHING;
END;

-- Why this laptop could not scan a topic. It is not shared, since another login may get further.
CREATE TABLE pii_failures (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  problem TEXT NOT NULL,
  PRIMARY KEY (connection, topic)
) STRICT, WITHOUT ROWID;

-- Changes whenever a tag, a decision or a piece of lineage does, so that what was followed can stay in memory.
-- A counter would repeat itself after a rollback, so it is random.
CREATE TABLE sensitivity_stamp (stamp INTEGER NOT NULL) STRICT;
INSERT INTO sensitivity_stamp VALUES (0);

CREATE TRIGGER sensitivity_field_set AFTER INSERT ON fields
WHEN new.field NOT GLOB 'quality:*' BEGIN
  UPDATE sensitivity_stamp SET stamp = random() >> 12;
END;

CREATE TRIGGER sensitivity_field_removed AFTER DELETE ON fields
WHEN old.field NOT GLOB 'quality:*' BEGIN
  UPDATE sensitivity_stamp SET stamp = random() >> 12;
END;

CREATE TRIGGER sensitivity_edge_seen AFTER INSERT ON sightings
WHEN new.field GLOB 'edge:*' BEGIN
  UPDATE sensitivity_stamp SET stamp = random() >> 12;
END;

CREATE TRIGGER sensitivity_edge_changed AFTER UPDATE OF grade, detail, ended_at ON sightings
WHEN (old.grade, old.detail, old.ended_at) IS NOT (new.grade, new.detail, new.ended_at) BEGIN
  UPDATE sensitivity_stamp SET stamp = random() >> 12;
END;

CREATE TRIGGER sensitivity_edge_forgotten AFTER DELETE ON sightings
WHEN old.field GLOB 'edge:*' BEGIN
  UPDATE sensitivity_stamp SET stamp = random() >> 12;
END;

CREATE TRIGGER sensitivity_schema_tag_set AFTER INSERT ON cache_fields
WHEN new.tags NOT NULL BEGIN
  UPDATE sensitivity_stamp SET stamp = random() >> 12;
END;

CREATE TRIGGER sensitivity_schema_tag_removed AFTER DELETE ON cache_fields
WHEN old.tags NOT NULL BEGIN
  UPDATE sensitivity_stamp SET stamp = random() >> 12;
END;

CREATE TRIGGER sensitivity_schema_tag_changed AFTER UPDATE OF tags ON cache_fields
WHEN old.tags IS NOT new.tags BEGIN
  UPDATE sensitivity_stamp SET stamp = random() >> 12;
END;

-- Usage, for chargeback. It cannot be read from the brokers again, so it is no cache.

-- A connection that is pointed at another cluster starts another meter.
CREATE TABLE usage_meters (
  id INTEGER PRIMARY KEY,
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  cluster_id TEXT NOT NULL,
  first_ms INTEGER NOT NULL,
  last_ms INTEGER NOT NULL,
  UNIQUE (connection, cluster_id)
) STRICT;

-- A topic, or with a reader one group's reading of it.
CREATE TABLE usage_series (
  id INTEGER PRIMARY KEY,
  meter INTEGER NOT NULL REFERENCES usage_meters ON DELETE CASCADE,
  topic TEXT NOT NULL,
  reader TEXT,
  -- Its size at the meter's first reading: 0 if it came later, null if unknown.
  first_bytes REAL,
  -- A topic's last reading, which the next is compared with.
  mark TEXT
) STRICT;
CREATE INDEX usage_series_by_meter ON usage_series (meter);

-- A UTC day, or with age a month. From and until are the part of it that lies between readings.
CREATE TABLE usage_buckets (
  id INTEGER PRIMARY KEY,
  meter INTEGER NOT NULL REFERENCES usage_meters ON DELETE CASCADE,
  start_ms INTEGER NOT NULL,
  from_ms INTEGER NOT NULL,
  until_ms INTEGER NOT NULL,
  -- The time in it that lay between readings far apart.
  bridged_ms INTEGER NOT NULL,
  UNIQUE (meter, start_ms)
) STRICT;

-- Bytes and records went into a topic, or out to a reader. A row of zeros is left out.
CREATE TABLE usage_points (
  bucket INTEGER NOT NULL REFERENCES usage_buckets ON DELETE CASCADE,
  series INTEGER NOT NULL,
  byte_ms REAL NOT NULL,
  bytes REAL NOT NULL,
  records REAL NOT NULL,
  doubts INTEGER NOT NULL,
  PRIMARY KEY (bucket, series)
) STRICT, WITHOUT ROWID;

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

-- The personal view. It stays on this laptop.

CREATE TABLE own_choices (
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (kind, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE favourites (
  subject TEXT PRIMARY KEY,
  -- Where it was starred, which tells two workspaces' applications of one name apart.
  connection INTEGER REFERENCES connections ON DELETE SET NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE saved_searches (name TEXT PRIMARY KEY, search TEXT NOT NULL) STRICT, WITHOUT ROWID;
