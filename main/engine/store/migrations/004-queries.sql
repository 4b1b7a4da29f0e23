-- Saved queries. They stay on this laptop, and run on whichever cluster is chosen.
CREATE TABLE saved_queries (
  name TEXT PRIMARY KEY,
  query TEXT NOT NULL,
  saved_at TEXT NOT NULL
) STRICT;
