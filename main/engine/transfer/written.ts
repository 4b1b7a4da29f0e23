import { parseId } from '../../../shared/ids.ts';
import { storePlaceOf } from '../../../shared/store-ids.ts';
import type { Connection } from '../clusters/connections.ts';
import { toJson, type Store } from '../store/store.ts';
import { tidy } from './columns.ts';

export type FieldValues = Map<string, Map<string, unknown>>;

function bySubject(store: Store, sql: string, workspace: number | null, only?: string[]): FieldValues {
  const rows = store.all<{ subject: string; field: string; value: string }>(sql, {
    workspace,
    only: toJson(only),
  });
  return new Map(
    [...Map.groupBy(rows, ({ subject }) => subject)].map(([subject, own]) => [
      subject,
      new Map(own.map(({ field, value }) => [field, JSON.parse(value) as unknown])),
    ]),
  );
}

/** What people decided. Of decisions that conflict, the one that counts comes last. */
export const decidedValues = (store: Store, workspace: number | null): FieldValues =>
  bySubject(
    store,
    `SELECT subject, field, value FROM decisions
     WHERE workspace = @workspace AND live AND NOT redacted AND subject <> '' ORDER BY subject, field, time, id`,
    workspace,
  );

/** What screens show of every entity or `only` some, which includes what rules and sources give. */
export const shownValues = (store: Store, workspace: number | null, only?: string[]): FieldValues =>
  bySubject(
    store,
    `SELECT subject, field, value FROM fields WHERE workspace = @workspace
     ${only ? 'AND subject IN (SELECT value FROM json_each(@only))' : ''}`,
    workspace,
    only,
  );

/** Where a rule or a source offers a value, so that an empty decision says something. */
export const offeredValues = (store: Store, workspace: number | null): FieldValues =>
  bySubject(
    store,
    `SELECT subject, field, value FROM rule_values WHERE workspace = @workspace AND value NOT NULL
     UNION SELECT subject, field, value FROM observations WHERE workspace = @workspace AND value <> 'null'
     UNION SELECT subject, field, value FROM sightings WHERE workspace = @workspace AND ended_at IS NULL`,
    workspace,
  );

const PREFIXED = ['app', 'team', 'policy', 'term', 'tag', 'rule'];

/**
 * Gives an entity's name as a command takes it, which also fits another cluster with the same topics. Where a name
 * would not lead back to the entity, it gives the id.
 */
export function entityNamer(store: Store, { key }: Connection): (id: string) => string {
  const rows = store.all<{ subject: string }>('SELECT subject FROM cache_entities WHERE connection = @key', {
    key,
  });
  const visible = new Set(rows.map(({ subject }) => subject));
  return (id) => {
    const [whole = id, path] = id.split('#');
    const { kind = '', name = '' } = parseId(whole) ?? {};
    if (storePlaceOf(id) || tidy(name) !== name || /\p{C}/u.test(name)) return id;
    if (path !== undefined)
      return kind === 'topic' && visible.has(whole) && /^(key|value|headers)($|\.|\[\])/.test(path)
        ? `${name}#${path}`
        : id;
    if (visible.has(id)) return kind === 'topic' ? name : `${kind}:${name}`;
    return PREFIXED.includes(kind) && !name.includes('/') ? `${kind}:${name}` : id;
  };
}
