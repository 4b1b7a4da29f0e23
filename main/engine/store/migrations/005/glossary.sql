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
