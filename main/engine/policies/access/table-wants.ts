// The privileges that a policy wants in one PostgreSQL store.
import type { Grant } from '../../../../shared/contract/changes.ts';
import { namedId } from '../../../../shared/ids.ts';
import type { AccessSettings } from '../../../../shared/policies/grant-access.ts';
import { tagKey } from '../../../../shared/metadata/sensitive.ts';
import { columnId, splitNames, storePlaceOf, tableId } from '../../../../shared/store-ids.ts';
import { grantStep } from '../../changes/kinds/grants.ts';
import type { Held, Privileges } from '../../stores/postgres/privileges.ts';
import type { Made, Target } from '../action.ts';
import { wholeOf, type Tagged } from '../targets.ts';

/** By the server's own numbers: a renamed table keeps its grants, and a new one of the same name has none of them. */
export type Place = Pick<Held, 'oid' | 'number' | 'role' | 'privilege'> & { store: string };
export interface Want extends Made {
  data: Place;
  grant: Grant;
}

export interface Wants {
  wants: Want[];
  /** On the columns that are left out for their tags. */
  withheld: Want[];
  /** The targets that the store does not have. */
  missing: Target[];
}

export const keyOf = ({ store, oid, number, role, privilege }: Place): string =>
  `grant ${JSON.stringify([store, oid, number, role, privilege])}`;

export function placeOf({ id }: Target): Pick<Grant, 'schema' | 'table'> {
  const [schema = '', table = ''] = splitNames(storePlaceOf(id)?.label ?? '');
  return { schema, table };
}

/** A tag on a path inside a column, as in JSON, holds for the column. */
const columnOf = (id: string) => id.replace(/(#[^.[]*).*/s, '$1');

export function wantsIn(
  store: string,
  { database, roles: known, relations, schemas }: Privileges,
  { settings: { postgres }, targets }: { settings: AccessSettings; targets: Target[] },
  tagged: Tagged,
): Wants {
  const found: Wants = { wants: [], withheld: [], missing: [] };
  if (!postgres) return found;
  const { privileges, exceptTagged } = postgres;
  const roles = postgres.roles.filter((role) => known.includes(role));
  const barred = new Set(exceptTagged.flatMap((tag) => tagged.get(tagKey(tag)) ?? []).map(columnOf));
  const tables = new Map(relations.map((each) => [tableId(store, database, each.schema, each.table), each]));
  const used = new Set<string>();
  function add(
    list: Want[],
    entity: string,
    oid: number,
    number: number | null,
    right: Omit<Grant, 'role'>,
  ): void {
    for (const role of roles) {
      const [grant, data] = [
        { role, ...right },
        { store, oid, number, role, privilege: right.privilege },
      ];
      list.push({ key: keyOf(data), entity, label: grantStep(grant), data, grant });
    }
  }

  for (const target of targets) {
    const [{ id, kind }, whole] = [target, wholeOf(target.id)];
    const relation = tables.get(whole);
    const columns =
      relation?.columns.filter(({ name }) => kind === 'table' || columnId(whole, name) === id) ?? [];
    if (!relation || (kind === 'column' && columns.length === 0)) {
      found.missing.push(target);
      continue;
    }
    const { oid, schema, table } = relation;
    const earlier = found.wants.length;
    for (const privilege of privileges) {
      if (kind === 'table' && exceptTagged.length === 0)
        add(found.wants, id, oid, null, { privilege, schema, table, column: null });
      else if (privilege !== 'DELETE')
        for (const { number, name: column } of columns)
          add(barred.has(columnId(whole, column)) ? found.withheld : found.wants, id, oid, number, {
            privilege,
            schema,
            table,
            column,
          });
    }
    if (found.wants.length > earlier) used.add(schema);
  }
  for (const { oid, name: schema } of schemas.filter(({ name }) => used.has(name)))
    add(found.wants, namedId('postgres', store), oid, null, {
      privilege: 'USAGE',
      schema,
      table: null,
      column: null,
    });
  return found;
}
