// What an import does that its author may not have meant.
import type { ImportChange } from '../../../shared/contract/transfer.ts';
import { tagOf } from '../../../shared/metadata/fields.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import { problem, type Problem } from '../../../shared/problem.ts';
import { marksSensitive, SENSITIVE_WORD } from '../../../shared/metadata/sensitive.ts';
import { loadTagRules } from '../glossary/tag-rules.ts';
import type { Store } from '../store/store.ts';
import { NONE } from './columns.ts';

interface Outcome {
  changes: ImportChange[];
  /** The lines that were taken for a heading or a footer. */
  skipped: number[];
  ownFields: string[];
  /** How many members stay that a list of the file lacks. */
  kept: number;
}

/** A tag on a misspelt path masks nothing, and an id is taken as given, so nothing else would show a typo. */
function unseen(store: Store, workspace: number | null, changes: ImportChange[]): string[] {
  const ids = new Set(
    changes.flatMap(({ id }) => (/^(kafka|postgres|elasticsearch):\/\/[^/]+\//.test(id) ? id : [])),
  );
  const missing = store.all<{ id: string }>(
    `WITH asked AS (SELECT value AS id, substr(value, 1, instr(value || '#', '#') - 1) AS whole,
       substr(value, instr(value || '#', '#') + 1) AS path FROM json_each(@ids))
     SELECT a.id FROM asked a WHERE NOT EXISTS (
       SELECT 1 FROM cache_entities e CROSS JOIN connections c ON c.id = e.connection
       WHERE e.subject = a.whole AND c.workspace = @workspace AND (a.path NOT GLOB 'value.*'
         OR NOT EXISTS (SELECT 1 FROM cache_fields WHERE topic = e.id)
         OR EXISTS (SELECT 1 FROM cache_fields WHERE topic = e.id AND path = a.path))
     ) AND NOT EXISTS (
       SELECT 1 FROM cache_datasets d WHERE d.subject = a.whole
         AND (a.path = '' OR EXISTS (SELECT 1 FROM cache_dataset_fields WHERE dataset = d.id AND path = a.path)))`,
    { workspace, ids: JSON.stringify([...ids]) },
  );
  const byId = new Map(changes.toReversed().map((change) => [change.id, change]));
  return missing.map(({ id }) => `${byId.get(id)?.entity} (line ${byId.get(id)?.line})`);
}

/** Such as `PII PCI` or `PII.`, each of which is one tag. */
function nearlySensitive(store: Store, workspace: number | null, changes: ImportChange[]): string[] {
  const { isSensitive } = loadTagRules(store, workspace);
  const added = new Set(changes.flatMap(({ field, after }) => (after === true && tagOf(field)) || []));
  const isNear = (tag: string) => SENSITIVE_WORD.test(tag.normalize('NFKC')) && !/^no[nt]?\b|-/i.test(tag);
  return [...added].filter((tag) => isNear(tag) && !isSensitive(tag)).map((tag) => `“${tag}”`);
}

function unmasked(store: Store, workspace: number | null, changes: ImportChange[]): string[] {
  const { isSensitive } = loadTagRules(store, workspace);
  const masks = ({ id, field }: ImportChange, value: unknown) =>
    id.startsWith('tag://')
      ? field === 'sensitive' && value === true
      : id.includes('#') && marksSensitive(field, value, isSensitive);
  return changes.flatMap((each) =>
    masks(each, each.before) && !masks(each, each.after) ? `${each.entity} (line ${each.line})` : [],
  );
}

export function warningsOf(
  store: Store,
  workspace: number | null,
  { changes, skipped, ownFields, kept }: Outcome,
): Problem[] {
  const listing = (code: string, what: string, items: string[], remedy: string) =>
    items.length === 0 ? [] : problem(code, `${what}: ${formatSome(items, 5)}.`, remedy);
  const changed = new Set(changes.map(({ field }) => field));
  return [
    listing(
      'unmasks',
      'May no longer be masked here',
      unmasked(store, workspace, changes),
      'Check that this is meant.',
    ),
    listing(
      'own-fields',
      'Kept as fields of your own',
      ownFields.filter((name) => changed.has(name)),
      'If one means owner, description or tags, rename it so.',
    ),
    listing(
      'not-visible',
      'Not seen at the last sync',
      unseen(store, workspace, changes),
      'They are imported all the same. Check their spelling.',
    ),
    listing(
      'not-sensitive',
      'Not a sensitive tag, so it masks nothing',
      nearlySensitive(store, workspace, changes),
      'Write PII, PHI or PCI alone, with commas between tags.',
    ),
    listing(
      'rows-skipped',
      'Skipped, with no known name and no value',
      skipped.map((line) => `line ${line}`),
      'A heading or a footer needs no change.',
    ),
    listing(
      'members-kept',
      'Kept, though the file does not list them',
      kept > 0 ? [plural(kept, 'tag, term or synonym', 'tags, terms or synonyms')] : [],
      `To remove them, replace the lists (--replace), or write ${NONE} in a cell.`,
    ),
  ].flat();
}
