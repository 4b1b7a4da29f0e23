// From what a person typed to the id of a store, a table, an index or one of their fields.
import type { StoreKind } from '../../../shared/contract/stores.ts';
import { childPath } from '../../../shared/metadata/field-paths.ts';
import { formatSome } from '../../../shared/format.ts';
import { namedId, parseId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import { joinNames, readablePath, splitNames, storePlaceOf } from '../../../shared/store-ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import { listStores } from './saved.ts';

/**
 * SQL for whether the last catalog has it. Null if no catalog of its store was read, which leaves that open.
 * With a workspace, the stores of others tell nothing.
 */
export const inCatalogSql = (id: string, workspace = 'NULL'): string => `(
  SELECT s.subject = ${id} OR EXISTS (SELECT 1 FROM cache_datasets d
      WHERE d.subject = substr(${id}, 1, instr(${id} || '#', '#') - 1) AND (d.subject = ${id} OR EXISTS (
        SELECT 1 FROM cache_dataset_fields f WHERE f.dataset = d.id AND f.path = substr(${id}, length(d.subject) + 2))))
  FROM stores s WHERE (s.subject = ${id} OR s.synced_at NOT NULL AND instr(${id}, s.subject || '/') = 1)
    AND (${workspace} IS NULL OR s.connection IN (SELECT id FROM connections WHERE workspace = ${workspace})))`;

export function isInCatalog(store: Store, id: string, workspace: number | null = null): boolean | null {
  const sql = `SELECT ${inCatalogSql('@id', '@workspace')} AS found`;
  const found = store.get<{ found: number | null }>(sql, { id, workspace })?.found;
  return found == null ? null : found === 1;
}

/** The ids with this start that people wrote about, or that an edge names. */
export const mentioned = (store: Store, connections: Connection[], start: string): string[] =>
  store
    .all<{ id: string }>(
      `WITH here AS (SELECT value FROM json_each(@workspaces))
       SELECT subject AS id FROM fields WHERE workspace IN here AND subject >= @start AND subject < @start || char(127)
       UNION SELECT substr(field, instr(field, ':' || @start) + 1) FROM fields
         WHERE workspace IN here AND field GLOB 'edge:*' AND instr(field, ':' || @start)`,
      { start, workspaces: JSON.stringify(connections.map(({ workspace }) => workspace)) },
    )
    .map(({ id }) => id);

/** With its database, with only its schema, and alone. */
function spellingsOf(dataset: string): string[] {
  const whole = parseId(dataset)?.name.replace(/^[^/]*\//, '') ?? '';
  if (!dataset.startsWith('postgres:')) return [whole];
  const parts = splitNames(whole);
  return parts.map((_, index) => joinNames(...parts.slice(index)));
}

function suggestion(typed: string, names: string[], otherwise: string): string {
  const start = (name: string) => name.toLowerCase().replace(/^.*\./s, '').slice(0, 2);
  const alike = names.filter((name) => start(name) === start(typed));
  return alike.length > 0
    ? `Check the spelling and the letter case. There is: ${formatSome(alike)}.`
    : otherwise;
}

function findDataset(
  store: Store,
  connections: Connection[],
  kind: StoreKind,
  name: string,
  typed: string,
): string {
  const start = `${namedId(kind, name)}/`;
  const noun = kind === 'postgres' ? 'table' : 'index';
  const wanted = kind === 'postgres' ? joinNames(...splitNames(typed)) : typed;
  const fitting = (ids: string[]) => ids.filter((id) => spellingsOf(id).includes(wanted));
  const cached = store
    .all<{ id: string }>('SELECT subject AS id FROM cache_datasets WHERE instr(subject, @start) = 1', {
      start,
    })
    .map(({ id }) => id);
  const remembered = () => [
    ...new Set(mentioned(store, connections, start).map((id) => id.replace(/#.*/, ''))),
  ];
  const inCatalog = fitting(cached);
  const [match, ...others] = inCatalog.length > 0 ? inCatalog : fitting(remembered());
  if (match && others.length > 0) {
    const all = [match, ...others].map((id) => `${noun}:${parseId(id)?.name}`);
    fail(
      'bad-input',
      `More than one ${noun} of ${name} is named ${typed}.`,
      `Use one of: ${all.join(', ')}.`,
    );
  }
  const labels = cached.map((id) => storePlaceOf(id)?.label ?? '');
  return (
    match ??
    fail(
      'not-found',
      `No ${noun} named ${typed} is known in a store named ${name}.`,
      suggestion(typed, labels, 'See what there is with `headwater store list` and `headwater tables`.'),
    )
  );
}

function findField(store: Store, connections: Connection[], dataset: string, typed: string): string {
  const spelled = [childPath('', typed), splitNames(typed).reduce(childPath, '')];
  const paths = store
    .all<{ path: string }>(
      'SELECT path FROM cache_dataset_fields f JOIN cache_datasets d ON d.id = f.dataset WHERE d.subject = @dataset',
      { dataset },
    )
    .map(({ path }) => path);
  const path =
    spelled.find((each) => paths.includes(each)) ??
    spelled.find((each) => mentioned(store, connections, `${dataset}#`).includes(`${dataset}#${each}`));
  if (path) return `${dataset}#${path}`;
  // With no catalog, nothing tells which fields it has.
  if (typed !== '' && isInCatalog(store, dataset) === null) return `${dataset}#${spelled[1]}`;
  fail(
    'not-found',
    `${storePlaceOf(dataset)?.label} has no ${dataset.startsWith('postgres:') ? 'column' : 'field'} named ${typed}.`,
    suggestion(typed, paths.map(readablePath), 'See what it has with `headwater show`.'),
  );
}

/** The stores beside these connections whose catalogs have a table or an index of that name. */
function storesWith(store: Store, connections: Connection[], kind: StoreKind, typed: string): string[] {
  const parts = kind === 'postgres' ? splitNames(typed) : [typed];
  const wanted = kind === 'postgres' ? joinNames(...parts) : typed;
  const rows = store.all<{ id: string; name: string }>(
    `SELECT d.subject AS id, s.name FROM cache_datasets d JOIN stores s ON s.id = d.store
     WHERE s.kind = @kind AND s.connection IN (SELECT value FROM json_each(@keys))
       AND coalesce(d.facts ->> 'relation', @last) = @last ORDER BY 2`,
    { kind, last: parts.at(-1) ?? '', keys: JSON.stringify(connections.map(({ key }) => key)) },
  );
  return [...new Set(rows.flatMap(({ id, name }) => (spellingsOf(id).includes(wanted) ? name : [])))];
}

/** Takes `NAME` for a store, and `STORE/NAME` or `STORE/NAME#FIELD` for the others. `STORE/` may go if only one has it. */
export function idInStore(context: Context, connections: Connection[], noun: string, typed: string): string {
  const { store } = context;
  if (noun === 'store') {
    const stores = listStores(context);
    return (
      stores.find(({ name }) => name === typed)?.id ??
      fail('not-found', `There is no store named ${typed}.`, 'See what there is with `headwater store list`.')
    );
  }
  const kind = noun === 'table' ? 'postgres' : 'elasticsearch';
  const [, given, dataset = '', field] = /^(?:([^/]+)\/)?((?:"[^"]*"|[^#])+)(?:#(.*))?$/s.exec(typed) ?? [];
  const [name, ...others] = given ? [given] : storesWith(store, connections, kind, dataset);
  if (others.length > 0)
    fail(
      'bad-input',
      `More than one store has the ${noun} ${dataset}.`,
      `Use one of: ${[name, ...others].map((each) => `${noun}:${each}/${typed}`).join(', ')}.`,
    );
  if (!name) {
    const example =
      noun === 'table' ? 'table:shop/public.customers#email' : 'index:search/orders#customer.email';
    fail(
      'bad-input',
      `No store's catalog has the ${noun} ${dataset}.`,
      `Check the spelling and the letter case, or name its store, as in ${example}.`,
    );
  }
  const id = findDataset(store, connections, kind, name, dataset);
  return field === undefined ? id : findField(store, connections, id, field);
}
