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
