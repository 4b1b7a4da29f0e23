import type { RuleKind } from '../../../shared/contract/glossary.ts';
import { EACH, fieldName } from '../../../shared/metadata/field-paths.ts';
import { parseId } from '../../../shared/ids.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { splitNames, storePlaceOf } from '../../../shared/store-ids.ts';
import type { Store } from '../store/store.ts';

/** Something that a rule may match. */
export interface Candidate {
  id: string;
  kind: RuleKind;
  /** The ways to spell its name, of which a pattern must match one. */
  names: string[];
  /** The same for the topic, table or index that it is in. */
  within: string[];
}

type Whole = Candidate & { key: number };

/** Such as `email`, `customer.email` and `value.customer.email`. */
const endings = (steps: string[]) => steps.map((_step, at) => steps.slice(at).join('.'));

const fieldSpellings = (path: string) => [
  ...endings(path.split('.').map(fieldName)),
  ...(path.includes(EACH) ? [path] : []),
];

/** A table goes by `customers`, `public.customers`, `DATABASE.public.customers` and `STORE/public.customers`. */
function datasetOf(key: number, id: string): Whole {
  const { kind, store, label } = storePlaceOf(id) ?? {};
  const name = parseId(`name://${id.split('/').at(-1)}`)?.name ?? '';
  const names = [...(kind === 'postgres' ? endings(splitNames(name)) : [name]), `${store}/${label}`];
  return { key, id, kind: kind === 'postgres' ? 'table' : 'index', names, within: [] };
}

/** What the connections of a workspace have discovered. With `dueOnly`, just what has changed since rules saw it. */
export function loadCandidates(
  store: Store,
  workspace: number | null,
  kinds: Set<RuleKind>,
  dueOnly = false,
): Candidate[] {
  if (kinds.size === 0) return [];
  const from = (table: string) =>
    dueOnly ? `rules_due CROSS JOIN ${table} x USING (subject)` : `${table} x`;
  const entities = store
    .all<{ key: number; id: string; kind: RuleKind; name: string }>(
      `SELECT x.id AS key, x.subject AS id, x.kind, x.name FROM ${from('cache_entities')}
       CROSS JOIN connections c ON c.id = x.connection WHERE c.workspace = @workspace`,
      { workspace },
    )
    .map(({ name, ...row }): Whole => ({ ...row, names: [name], within: [] }));
  const datasets = store
    .all<{ key: number; id: string }>(
      `SELECT x.id AS key, x.subject AS id FROM ${from('cache_datasets')} CROSS JOIN stores s ON s.id = x.store
       CROSS JOIN connections c ON c.id = s.connection WHERE c.workspace = @workspace`,
      { workspace },
    )
    .map(({ key, id }) => datasetOf(key, id));

  const spellings = new Map<string, string[]>();
  function partsOf(wholes: Whole[], kind: RuleKind, table: string, owner: string): Candidate[] {
    if (!kinds.has(kind)) return [];
    const byKey = new Map(wholes.map((whole) => [whole.key, whole]));
    const rows = store.all<{ key: number; path: string }>(
      `SELECT ${owner} AS key, path FROM ${table} WHERE ${owner} IN (SELECT value FROM json_each(@keys))`,
      { keys: JSON.stringify([...byKey.keys()]) },
    );
    return rows.map(({ key, path }) => {
      const { id, names: within } = byKey.get(key) as Whole;
      if (!spellings.has(path)) spellings.set(path, fieldSpellings(path));
      return { id: `${id}#${path}`, kind, names: spellings.get(path) ?? [], within };
    });
  }
  const { table: tables = [], index: indexes = [] } = Object.groupBy(datasets, ({ kind }) => kind);
  const all = [
    ...[...entities, ...datasets].filter(({ kind }) => kinds.has(kind)),
    ...partsOf(entities, 'field', 'cache_fields', 'topic'),
    ...partsOf(indexes, 'field', 'cache_dataset_fields', 'dataset'),
    ...partsOf(tables, 'column', 'cache_dataset_fields', 'dataset'),
  ];
  // Two connections may lead to one cluster.
  return uniqueBy(all, (candidate) => candidate.id);
}
