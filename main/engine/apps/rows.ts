import type { App, AppRow, Dataset, Health } from '../../../shared/contract/apps.ts';
import type { Group } from '../../../shared/contract/catalog.ts';
import { sumOf } from '../../../shared/lists.ts';
import type { ClaimKind } from '../../../shared/metadata/evidence-fields.ts';
import { GROUPS } from '../catalog/groups.ts';
import { selectRows } from '../catalog/listing.ts';
import { Conditions, parseQuery } from '../catalog/query.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { claimIndex } from './claims.ts';
import { healthOf } from './health.ts';
import { loadApps } from './load.ts';

const oneFor = (connections: Connection[], keyOf: (connection: Connection) => unknown) =>
  [...Map.groupBy(connections, keyOf).values()].map(([first]) => first as Connection);

/** One connection for each workspace. */
export const workspacesOf = ({ connections }: Context, cluster: string | undefined): Connection[] =>
  oneFor(connections.select(cluster), ({ workspace }) => workspace).filter(
    ({ workspace }) => workspace !== null,
  );

/** One connection for each cluster of a connection's workspace. */
export const membersOf = ({ connections }: Context, via: Connection): Connection[] =>
  oneFor(
    [via, ...connections.list().filter(({ workspace }) => workspace === via.workspace)],
    ({ clusterId }) => clusterId,
  );

/** Conditions that hold a query over connections `c` to these. */
export const among = (members: Connection[]): Conditions =>
  new Conditions().add(`c.id IN (${members.map(({ key }) => key).join()})`);

/** The first and the last name that each of their claims on groups covers. */
const claimedRanges = (apps: App[]) =>
  apps
    .flatMap(({ claims }) => claims.filter(({ kind }) => kind === 'group'))
    .map(({ name }) =>
      name.endsWith('*') ? [name.slice(0, -1), `${name.slice(0, -1)}\u{10FFFF}`] : [name, name],
    );

/** The visible groups that belong to each `wanted` application. All `apps` count, since a closer claim wins. */
export function groupsByApp(
  context: Context,
  via: Connection,
  apps: App[],
  wanted: App[],
): (app: App) => Group[] {
  const claimants = claimIndex(apps);
  const where = among(membersOf(context, via));
  const claimed = context.store
    .all<{ id: number }>(
      `SELECT DISTINCT e.id FROM json_each(@ranges) r CROSS JOIN connections c CROSS JOIN cache_entities e
       WHERE e.connection = c.id AND e.kind = 'group' AND e.name BETWEEN r.value ->> 0 AND r.value ->> 1 AND ${where.sql}`,
      { ranges: JSON.stringify(claimedRanges(wanted)) },
    )
    .map(({ id }) => id);
  where.add(`e.id IN (SELECT value FROM json_each(${where.bind(JSON.stringify(claimed))}))`);
  const pairs = selectRows(context.store, GROUPS, where, { sort: 'name' }).flatMap((group) =>
    claimants('group', group.name).map(({ app }) => ({ app, group })),
  );
  const byApp = Map.groupBy(pairs, ({ app }) => app.id);
  return (app) => byApp.get(app.id)?.map(({ group }) => group) ?? [];
}

export function toRow({ claims, inputs, outputs, ...app }: App, health: Health, groups: Group[]): AppRow {
  const claimed = (wanted: ClaimKind) => claims.flatMap(({ kind, name }) => (kind === wanted ? name : []));
  const named = (datasets: Dataset[]) => datasets.map(({ id, kind, name }) => (kind === 'topic' ? name : id));
  const lagAtLeast = sumOf(groups, (group) => group.lag ?? group.lagAtLeast);
  return {
    ...app,
    inputs: [...new Set([...named(inputs), ...groups.flatMap(({ topics }) => topics)])],
    outputs: named(outputs),
    groups: claimed('group'),
    principals: claimed('principal'),
    clientIds: claimed('clientId'),
    transactionalIds: claimed('transactionalId'),
    runners: health.runners.map(({ url }) => url),
    health: health.state,
    healthReason: health.reason,
    checkedAt: health.checkedAt,
    lag: groups.length > 0 && groups.every(({ lag }) => lag !== null) ? lagAtLeast : null,
    lagAtLeast,
    lagUnit: groups.some(({ uncounted }) => uncounted) ? 'offsets' : 'records',
  };
}

const OWN_FILTERS = {
  env: 'environment',
  environment: 'environment',
  type: 'type',
  health: 'health',
} as const;

const textOf = (row: AppRow) =>
  [
    [row.name, row.owner, row.description, row.type, row.version, row.deployment, row.environment],
    [
      row.tags,
      row.inputs,
      row.outputs,
      row.groups,
      row.principals,
      row.clientIds,
      row.transactionalIds,
    ].flat(),
  ]
    .flat()
    .join('\n')
    .toLowerCase();

function matcher(text: string): (row: AppRow) => boolean {
  const { words, filters } = parseQuery(text, Object.keys(OWN_FILTERS));
  const passes = (row: AppRow, name: string, value: string) => {
    const key = OWN_FILTERS[name as keyof typeof OWN_FILTERS] ?? (name === 'tag' ? 'tags' : name);
    return [row[key]].flat().some((each) => each && (value === '' || each.toLowerCase() === value));
  };
  return (row) =>
    filters.every(({ name, value }) => passes(row, name, value)) &&
    words.every((word) => textOf(row).includes(word.toLowerCase()));
}

interface Wanted {
  cluster?: string | undefined;
  query: string;
  input?: string | undefined;
  owner?: string | undefined;
}

export function listApps(context: Context, { cluster, query, input, owner }: Wanted): AppRow[] {
  const isWanted = (app: App) =>
    (owner === undefined || app.owner === owner) &&
    (input === undefined || app.inputs.some(({ kind, name }) => kind === 'topic' && name === input));
  return workspacesOf(context, cluster)
    .flatMap((via) => {
      const apps = loadApps(context.store, via);
      const wanted = apps.filter(isWanted);
      if (wanted.length === 0) return [];
      const [health, groups] = [healthOf(context, via.workspace), groupsByApp(context, via, apps, wanted)];
      return wanted.map((app) => toRow(app, health(app.id), groups(app)));
    })
    .filter(matcher(query));
}
