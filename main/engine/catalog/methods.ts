import type { catalogMethods } from '../../../shared/contract/catalog.ts';
import type { Capability } from '../capability.ts';
import { readParts } from '../discovery/parts.ts';
import { ACLS, principalDetail, QUOTAS } from './access.ts';
import { describeEntity, resolveEntity } from './entities.ts';
import { groupDetail, GROUPS } from './groups.ts';
import { inCluster, selectPage } from './listing.ts';
import { parseQuery } from './query.ts';
import { search } from './search.ts';
import { topicDetail, TOPICS } from './topics.ts';

export const catalogCapability: Capability<typeof catalogMethods> = (context) => {
  const { store } = context;
  type Filtered = { cluster?: string | undefined; query: string };

  const entitiesWhere = ({ cluster, query }: Filtered) =>
    inCluster(context, cluster).addEntityQuery(parseQuery(query));

  function textWhere({ cluster, query }: Filtered, text: string) {
    const parsed = parseQuery(query);
    const where = inCluster(context, cluster).addFilters(parsed, null);
    for (const word of parsed.words) where.add(where.contains(text, word));
    return where;
  }

  const usage = (value: string, from = 'annotations a') =>
    store.all<{ value: string; count: number }>(
      `SELECT ${value} AS value, count(*) AS count FROM ${from}
       WHERE ${value} NOT NULL AND a.workspace IN (SELECT workspace FROM connections)
       GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 500`,
    );

  return {
    methods: {
      'topics.list'(input) {
        const where = entitiesWhere(input);
        if (!input.internal) where.add("NOT t.internal AND e.name NOT GLOB '_*'");
        if (input.unhealthy) where.add('t.offline OR t.under_replicated');
        return selectPage(store, TOPICS, where, input);
      },
      'groups.list': (input) => selectPage(store, GROUPS, entitiesWhere(input), input),
      'acls.list': (input) => selectPage(store, ACLS, textWhere(input, ACLS.text), input),
      'quotas.list': (input) => selectPage(store, QUOTAS, textWhere(input, QUOTAS.text), input),
      'topics.get': ({ cluster, name }) => topicDetail(context, cluster, name),
      'groups.get': ({ cluster, name }) => groupDetail(context, cluster, name),
      'principals.get': ({ cluster, name }) => principalDetail(context, cluster, name),
      'entities.get'(ref) {
        const { id, connection } = resolveEntity(context, ref);
        const syncedAt =
          readParts(store, connection.key).find(({ part }) => part === 'topics')?.syncedAt ?? null;
        return { ...describeEntity(store, [connection], id), syncedAt };
      },
      'catalog.search': ({ cluster, query, limit }) => search(context, cluster, query, limit),
      'catalog.vocabulary': () => ({
        tags: usage('t.value', "annotations a, json_each(a.metadata, '$.tags') t"),
        owner: usage("a.metadata ->> 'owner'"),
        service: usage("a.metadata ->> 'service'"),
        sla: usage("a.metadata ->> 'sla'"),
        sensitivity: usage("a.metadata ->> 'sensitivity'"),
      }),
    },
  };
};
