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
