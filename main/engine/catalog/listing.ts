import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import { Conditions } from './query.ts';

/** How one kind of row is selected, sorted and turned into the contract's shape. */
export interface Listing<Row, Result, SortKey extends string> {
  columns: string;
  from: string;
  /** Unknown values sort last in both directions. */
  sorts: Record<SortKey, string>;
  tieBreak: string;
  /** What tells the rows apart. With it, a page's columns are worked out only for the rows that made the page. */
  key?: string;
  /** Sorts the user's own rows first. */
  mine?: string;
  toResult: (row: Row) => Result;
}

interface PageRequest<SortKey> {
  sort: SortKey;
  descending?: boolean;
  mineFirst?: boolean;
  offset?: number;
  limit?: number | undefined;
}

/** Conditions that hold a query over connections `c` to one cluster, if one is named. */
export function inCluster({ connections }: Context, cluster: string | undefined): Conditions {
  const where = new Conditions();
  return cluster === undefined ? where : where.add(`c.id = ${where.bind(connections.choose(cluster).key)}`);
}

export function selectRows<Row, Result, SortKey extends string>(
  store: Store,
  { columns, from, sorts, tieBreak, key, mine, toResult }: Listing<Row, Result, SortKey>,
  where: Conditions,
  { sort, descending = false, mineFirst, offset = 0, limit = -1 }: PageRequest<NoInfer<SortKey>>,
): Result[] {
  const order = `${mineFirst && mine ? `${mine}, ` : ''}${sorts[sort]} ${descending ? 'DESC' : 'ASC'} NULLS LAST, ${tieBreak}`;
  const page = `FROM ${from} WHERE ${where.sql} ORDER BY ${order} LIMIT @limit OFFSET @offset`;
  const sql =
    key && limit >= 0
      ? `SELECT ${columns} FROM ${from} WHERE ${key} IN (SELECT ${key} ${page}) ORDER BY ${order}`
      : `SELECT ${columns} ${page}`;
  return store.all<Row>(sql, { ...where.params, limit, offset }).map(toResult);
}

export function selectPage<Row, Result, SortKey extends string>(
  store: Store,
  listing: Listing<Row, Result, SortKey>,
  where: Conditions,
  request: PageRequest<NoInfer<SortKey>>,
): { rows: Result[]; total: number } {
  return {
    rows: selectRows(store, listing, where, request),
    // SQLite leaves out a join that nothing reads, but not from a count. The offset keeps the two queries apart.
    total: store.count(
      `SELECT count(*) FROM (SELECT 1 FROM ${listing.from} WHERE ${where.sql} LIMIT -1 OFFSET 0)`,
      where.params,
    ),
  };
}
