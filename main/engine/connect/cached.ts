import type { Connector } from '../../../shared/contract/connect.ts';
import type { SqlParams, Store } from '../store/store.ts';

/** `where` is a condition on connections `c`. */
export const cachedConnectors = (store: Store, where: string, params: SqlParams): Connector[] =>
  store
    .all<{ cluster: string; endpoint: string; checkedAt: string | null; json: string }>(
      `SELECT c.name AS cluster, e.name AS endpoint, e.answered_at AS checkedAt, k.connector AS json
       FROM cache_connectors k JOIN endpoints e ON e.id = k.endpoint JOIN connections c ON c.id = e.connection
       WHERE ${where} ORDER BY k.name`,
      params,
    )
    .map(({ json, ...row }) => ({ ...(JSON.parse(json) as Connector), ...row }));
