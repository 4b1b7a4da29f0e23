-- How each topic is decoded. A side with no row is detected record by record.

CREATE TABLE decodings (
  connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
  topic TEXT NOT NULL,
  side TEXT NOT NULL,
  settings TEXT NOT NULL,
  PRIMARY KEY (connection, topic, side)
) STRICT;
