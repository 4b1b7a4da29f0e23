import type { OwnEntity, PersonalView, Search } from '../../../shared/contract/personal.ts';
import { parseId } from '../../../shared/ids.ts';
import { describeEntity } from '../catalog/entities.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';

const chosen = (kind: string) => `SELECT fold(name) FROM own_choices WHERE kind = '${kind}'`;

/** For a query over annotations `a`. It must agree with `closenessIn`. */
const IS_CHOSEN = `fold(a.metadata ->> 'owner') IN (${chosen('team')})
  OR EXISTS (SELECT 1 FROM json_each(a.metadata, '$.tags') t WHERE fold(t.value) IN (${chosen('tag')}))`;

/** An ORDER BY term for a query over ENTITY_TABLES. */
export const MINE_FIRST = `CASE WHEN e.subject IN (SELECT subject FROM favourites) THEN 0 WHEN ${IS_CHOSEN} THEN 1 ELSE 2 END`;

export function loadView(store: Store): PersonalView {
  const names = (sql: string) => store.all<{ name: string }>(sql).map(({ name }) => name);
  const choices = (kind: string) =>
    names(`SELECT name FROM own_choices WHERE kind = '${kind}' ORDER BY fold(name)`);
  return {
    teams: choices('team'),
    tags: choices('tag'),
    favourites: names('SELECT subject AS name FROM favourites'),
    searches: store
      .all<{ name: string; search: string }>(
        'SELECT name, search FROM saved_searches ORDER BY fold(name), name',
      )
      .map(({ name, search }) => ({ name, search: JSON.parse(search) as Search })),
  };
}

interface Place {
  subject: string;
  key: number | null;
  workspace: number | null;
  favourite: number;
}

export function ownEntities(
  { store, connections }: Context,
  cluster: string | undefined,
  favouritesOnly: boolean,
): OwnEntity[] {
  const selected = connections.select(cluster);
  const places = store.all<Place>(
    `SELECT subject, connection AS key, NULL AS workspace, 1 AS favourite FROM favourites
     UNION ALL SELECT subject, NULL, workspace, 0 FROM annotations a
     WHERE NOT @favouritesOnly AND (${IS_CHOSEN}) AND subject NOT IN (SELECT subject FROM favourites)
     ORDER BY favourite DESC, subject`,
    { favouritesOnly: Number(favouritesOnly) },
  );
  return places.flatMap(({ subject, key, workspace, favourite }) => {
    const clusterId = parseId(subject)?.clusterId ?? null;
    const via = selected.filter(
      (each) =>
        (clusterId === null ? (key ?? each.key) === each.key : each.clusterId === clusterId) &&
        (workspace ?? each.workspace) === each.workspace,
    );
    return via.length === 0 ? [] : { ...describeEntity(store, via, subject), favourite: favourite === 1 };
  });
}

/** The ids of all that is the user's. */
export const ownIds = (store: Store): Set<string> =>
  new Set(
    store
      .all<{ subject: string }>(
        `SELECT subject FROM favourites UNION SELECT subject FROM annotations a WHERE ${IS_CHOSEN}`,
      )
      .map(({ subject }) => subject),
  );
