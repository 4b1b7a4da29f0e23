// Who owns a dataset or a reader, and where it runs.
import type { Entity } from '../../../shared/contract/common.ts';
import { formatValue } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { toEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';

const HOLDS_NO_DATA =
  /^(app|team|term|tag|rule|policy|environment|prices|role):|^kafka:\/\/[^/]+(?!.*\/topic\/)(\/|$)/;
const IS_SERVER = /^(postgres|elasticsearch):\/\/[^/]+$/;

/** Also a whole server, where data goes when its table cannot be told. */
export const holdsData = (id: string): boolean => !HOLDS_NO_DATA.test(id);
export const isDataset = (id: string): boolean => holdsData(id) && !IS_SERVER.test(id);
export const isTopic = (id: string): boolean => id.startsWith('kafka://');

/** The server or the bucket that a table, an index or a path is in. */
export const storeOf = (id: string): string | null =>
  isTopic(id) ? null : (/^[^/]+\/\/[^/#]+(?=\/)/.exec(id)?.[0] ?? null);

/** A step that a store's own catalog shows, as into a view or a generated column. */
export const isWithinStore = ({ source }: { source: string }): boolean => source.startsWith('store/');

export interface Places {
  ownerOf(id: string): string | null;
  environmentOf(id: string): string | null;
  /** A topic of a saved cluster that its last refresh did not see. */
  isGone(id: string): boolean;
  /** What is on no saved cluster is shown through `cluster`. */
  entityOf(id: string, cluster: string): Entity;
  /** That of a topic's cluster, or the one that a store stands beside. */
  connectionOf(id: string): Connection | undefined;
}

export function loadPlaces(store: Store, connections: Connection[]): Places {
  // Where workspaces disagree, the first connection's holds.
  const said = new Map(
    [...new Set(connections.map(({ workspace }) => workspace))].toReversed().flatMap((workspace) =>
      store
        .all<{ place: string; value: string }>(
          `SELECT field || ' ' || subject AS place, value FROM fields
           WHERE workspace = @workspace AND field IN ('owner', 'environment') AND value <> 'null'`,
          { workspace },
        )
        .map(({ place, value }) => [place, formatValue(JSON.parse(value))] as const),
    ),
  );
  const textOf = (field: string, id: string) =>
    said.get(`${field} ${id}`) ?? said.get(`${field} ${storeOf(id)}`);
  const beside = new Map(
    store
      .all<{ subject: string; connection: number }>('SELECT subject, connection FROM stores')
      .map(({ subject, connection }) => [subject, connections.find(({ key }) => key === connection)]),
  );
  function connectionOf(id: string) {
    if (!isTopic(id)) return beside.get(storeOf(id) ?? id);
    const clusterId = parseId(id)?.clusterId;
    return clusterId ? connections.find((each) => each.clusterId === clusterId) : undefined;
  }
  const visible = new Set(
    store
      .all<{ subject: string }>("SELECT subject FROM cache_entities WHERE kind = 'topic'")
      .map(({ subject }) => subject),
  );
  return {
    isGone: (id) => isTopic(id) && !visible.has(id) && connectionOf(id) !== undefined,
    connectionOf,
    ownerOf: (id) => textOf('owner', id) ?? null,
    environmentOf: (id) => textOf('environment', id) ?? connectionOf(id)?.environment ?? null,
    entityOf: (id, cluster) => toEntity(id, connectionOf(id)?.name ?? cluster),
  };
}
