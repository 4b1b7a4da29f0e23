-- The service's incidents of which this laptop has notified.
CREATE TABLE service_incidents_told (
  workspace INTEGER NOT NULL REFERENCES workspaces,
  incident TEXT NOT NULL,
  time TEXT NOT NULL,
  PRIMARY KEY (workspace, incident)
) STRICT, WITHOUT ROWID;

-- The endpoints and stores that came from a service's config, and go when they leave it.
CREATE TABLE declared_endpoints (endpoint INTEGER PRIMARY KEY REFERENCES endpoints ON DELETE CASCADE) STRICT;
CREATE TABLE declared_stores (store INTEGER PRIMARY KEY REFERENCES stores ON DELETE CASCADE) STRICT;
