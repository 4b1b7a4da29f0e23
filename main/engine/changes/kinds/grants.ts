// PostgreSQL privileges. One change is one transaction.
import type { Client } from 'pg';
import type { Affected, Grant } from '../../../../shared/contract/changes.ts';
import { formatSome } from '../../../../shared/format.ts';
import { fail } from '../../../../shared/problem.ts';
import { withPostgres } from '../../stores/postgres/client.ts';
import {
  readPrivileges,
  tablesOpenTo,
  type Held,
  type Privileges,
} from '../../stores/postgres/privileges.ts';
import { refreshStore } from '../../stores/refresh.ts';
import { chooseStore } from '../../stores/saved.ts';
import { stepsTo, type Planner, type State } from '../draft.ts';

const [GRANTED, GRANTABLE] = ['granted', 'granted with grant option'];

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;
const spelt = (name: string) => (/^[a-z_][a-z0-9_]*$/.test(name) ? name : quoted(name));

function rightOf({ privilege, schema, table, column }: Grant, spell: typeof quoted): string {
  if (table === null) return `${privilege} ON SCHEMA ${spell(schema)}`;
  return `${privilege}${column === null ? '' : ` (${spell(column)})`} ON ${spell(schema)}.${spell(table)}`;
}

/** No two grants read the same. */
export const grantStep = (grant: Grant): string => `${rightOf(grant, spelt)} TO ${spelt(grant.role)}`;

const byStep = <Each extends Grant>(grants: Each[]) => new Map(grants.map((each) => [grantStep(each), each]));

const stateOf = ({ held }: Privileges): State =>
  new Map(
    held
      .filter(({ isOurs }) => isOurs)
      .map((each) => [grantStep(each), each.grantable ? GRANTABLE : GRANTED]),
  );

function assertExist(store: string, { roles, schemas, relations }: Privileges, grants: Grant[]): void {
  const tables = new Map(relations.map((each) => [JSON.stringify([each.schema, each.table]), each.columns]));
  for (const { role, schema, table, column } of grants) {
    const columns = tables.get(JSON.stringify([schema, table]));
    const missing = [
      !roles.includes(role) && `role named ${role}`,
      !schemas.some(({ name }) => name === schema) && `schema named ${schema}`,
      table !== null && !columns && `table named ${schema}.${table}`,
      column !== null &&
        !columns?.some(({ name }) => name === column) &&
        `column named ${column} in ${table}`,
    ].find(Boolean);
    if (missing) fail('not-found', `${store} has no ${missing}.`, 'Check the spelling. Letter case matters.');
  }
}

/** A REVOKE on a table also takes that privilege from its columns, so those that are to stay are granted again. */
export function statementsFor(adding: Grant[], removing: Grant[], held: Held[]): string[] {
  const removed = byStep(removing);
  const swept = held.filter(
    (each) =>
      each.isOurs && !removed.has(grantStep(each)) && removed.has(grantStep({ ...each, column: null })),
  );
  const give = (each: Grant) => `GRANT ${rightOf(each, quoted)} TO ${quoted(each.role)}`;
  return [
    ...removing.map((each) => `REVOKE ${rightOf(each, quoted)} FROM ${quoted(each.role)}`),
    ...swept.map((each) => give(each) + (each.grantable ? ' WITH GRANT OPTION' : '')),
    ...adding.map(give),
  ];
}

/** USAGE on a schema opens or closes every table in it on which the role has a privilege. */
async function sideEffects(client: Client, adding: Grant[], removing: Grant[]): Promise<string[]> {
  const found = [];
  for (const grants of [adding, removing]) {
    for (const usage of grants.filter(({ table }) => table === null)) {
      const { role, schema } = usage;
      const named = new Set(
        grants.flatMap((each) => (each.role === role && each.schema === schema ? each.table : [])),
      );
      const others = (await tablesOpenTo(client, usage)).filter((table) => !named.has(table));
      if (others.length > 0)
        found.push(
          `${role} also has privileges on ${formatSome(others)}, which ${grants === adding ? 'start' : 'may stop'} working with this change of USAGE on ${schema}.`,
        );
    }
  }
  return found;
}

const losersOf = (removing: Grant[]): Affected[] =>
  [...Map.groupBy(removing, ({ role }) => role)].map(([name, lost]) => ({
    id: null,
    name,
    owner: null,
    how: `loses the grant of ${formatSome(lost.map((each) => rightOf(each, spelt)))}`,
    harmed: true,
  }));

export const planGrants: Planner<'grants'> = async ({ context, connection }, { store, grant, revoke }) => {
  const all = [...grant, ...revoke];
  if (all.length === 0) fail('bad-input', 'No privilege is given.', 'Give one to grant or to revoke.');
  const roles = [...new Set(all.map(({ role }) => role))];
  const look = (client: Client) => readPrivileges(client, { roles, places: all });
  // The mode that was checked is this connection's, so the store must stand beside it.
  const beside = () => chooseStore(context, store, connection.name);
  const inStore = <Result>(write: boolean, work: (client: Client) => Promise<Result>) =>
    withPostgres(context, beside().name, { write }, work);

  const before = await inStore(false, look);
  assertExist(store, before, grant);
  const [seen, wanted, unwanted] = [stateOf(before), byStep(grant), byStep(revoke)];
  const adding = [...wanted].flatMap(([step, each]) => (seen.has(step) ? [] : each));
  const removing = [...unwanted].flatMap(([step, each]) => (seen.has(step) && !wanted.has(step) ? each : []));
  for (const step of removing.map(grantStep).filter((each) => seen.get(each) === GRANTABLE))
    fail(
      'grant-option',
      `${step} was given WITH GRANT OPTION, so others may hold it through that role.`,
      'Revoke it in PostgreSQL itself.',
    );
  const effects = await inStore(false, (client) => sideEffects(client, adding, removing));
  const staying = before.held.filter((each) => !each.isOurs && unwanted.has(grantStep(each)));
  const steps = stepsTo(
    seen,
    [
      ...adding.map((each) => [grantStep(each), GRANTED] as const),
      ...removing.map((each) => [grantStep(each), null] as const),
    ],
    { show: () => null },
  );
  const verb = grant.length === 0 ? 'Revoke' : revoke.length === 0 ? 'Grant' : 'Change';
  return {
    title: `${verb} privileges${roles.length === 1 ? ` of ${roles.join()}` : ''} in ${store}`,
    subject: beside().id,
    seen,
    steps,
    read: async () => stateOf(await inStore(false, look)),
    affected: losersOf(removing),
    warnings: [
      ...effects,
      ...staying.map(
        (each) => `${grantStep(each)} stays as granted by ${each.grantor}, who alone can revoke that.`,
      ),
    ],
    confirm: effects.length > 0 ? store : undefined,
    undo: () => ({ kind: 'grants', store, grant: removing, revoke: adding }),
    write: () =>
      inStore(true, async (client) => {
        const warnings = new Set<string>();
        client.on('notice', ({ message }) => message && warnings.add(message));
        await client.query(statementsFor(adding, removing, (await look(client)).held).join(';\n'));
        // A login without the grant option gets a warning and no error. Failing here takes back the rest.
        const after = stateOf(await look(client));
        const missed = steps
          .filter((step) => (after.get(step.what) ?? null) !== step.after)
          .map(({ what }) => what);
        if (missed.length > 0)
          fail(
            'store-denied',
            `Nothing was changed, since PostgreSQL did not change ${formatSome(missed)}${warnings.size > 0 ? `: ${formatSome([...warnings])}` : ''}.`,
            `Make the login of ${store} a member of the owner's role, or give it those privileges WITH GRANT OPTION.`,
          );
      }),
    refresh: () => refreshStore(context, store),
  };
};
