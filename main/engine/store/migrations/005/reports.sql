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
