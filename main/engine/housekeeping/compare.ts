import type { TopicDetail } from '../../../shared/contract/catalog.ts';
import type { Comparison } from '../../../shared/contract/housekeeping.ts';
import { fail } from '../../../shared/problem.ts';
import { topicDetail } from '../catalog/topics.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';

export function compareTopic(context: Context, topic: string): Comparison {
  const sides = context.connections.list().map(({ key, name: cluster }) => ({
    cluster,
    syncedAt: readParts(context.store, key, ['topics'])[0]?.syncedAt ?? null,
    detail: topicDetail(context, cluster, topic),
  }));
  if (!sides.some(({ detail }) => detail))
    fail(
      'not-found',
      `No topic named ${topic} is visible on any cluster.`,
      'Check the spelling with `headwater search`.',
    );
  function row(name: string, valueOf: (detail: TopicDetail) => string | number | null) {
    const values = sides.map(({ detail }) => (detail && valueOf(detail))?.toString() ?? null);
    return { name, values, differs: new Set(values.filter((value) => value !== null)).size > 1 };
  }
  const settings = [
    ...new Set(sides.flatMap(({ detail }) => detail?.configs?.map(({ name }) => name) ?? [])),
  ].sort();
  return {
    clusters: sides.map(({ detail, ...side }) => ({ ...side, visible: detail !== null })),
    rows: [
      row('partitions', (detail) => detail.topic.partitions),
      row('replicas', (detail) => detail.topic.replicationFactor),
      ...settings.map((setting) =>
        row(setting, ({ configs }) => configs?.find(({ name }) => name === setting)?.value ?? null),
      ),
    ],
  };
}
