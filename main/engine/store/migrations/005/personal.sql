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
