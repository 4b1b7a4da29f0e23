import { hash } from 'node:crypto';
import type { ConfigEntry } from '../../../shared/contract/catalog.ts';
import { toJson, type Store } from '../store/store.ts';
import { boundsOf } from './bounds.ts';
import { replaceEntities, type CacheTarget } from './entities.ts';
import type { Survey } from './survey.ts';

/** A sum with an unknown part is unknown. */
const sum = (parts: (number | null)[]): number | null =>
  parts.reduce<number | null>((total, part) => (total === null || part === null ? null : total + part), 0);

function saveConfigSets(store: Store, survey: Survey): Map<ConfigEntry[] | undefined, string> {
  const hashes = new Map<ConfigEntry[] | undefined, string>();
  for (const configs of new Set(survey.configs.found.values())) {
    const entries = JSON.stringify(configs);
    const key = hash('sha256', entries, 'base64url');
    store.run('INSERT OR IGNORE INTO cache_config_sets VALUES (@key, @entries)', { key, entries });
    hashes.set(configs, key);
  }
  return hashes;
}

export function saveTopics(target: CacheTarget, survey: Survey): void {
  const { store } = target;
  const rowId = replaceEntities(
    target,
    'topic',
    survey.topics.found.map(({ name }) => name),
  );
  const configSets = saveConfigSets(store, survey);
  const bounds = boundsOf(survey);
  const sizes = new Map<string, number>();
  for (const [broker, replicas] of survey.sizes.found) {
    for (const { topic, partition, bytes } of replicas) sizes.set(`${broker} ${partition} ${topic}`, bytes);
  }

  for (const { name, uuid, internal, partitions: layout } of survey.topics.found) {
    const entity = rowId(name);
    const configs = survey.configs.found.get(name);
    const config = (key: string) => configs?.find((entry) => entry.name === key)?.value ?? null;
    const retention = config('retention.ms');
    const partitions = layout.map((each) => ({
      ...each,
      ...bounds(name, each.partition),
      size: sizes.get(`${each.leader} ${each.partition} ${name}`) ?? null,
    }));
    store.run('DELETE FROM cache_topics WHERE entity = @entity', { entity });
    store.run(
      `INSERT INTO cache_topics VALUES (@entity, @uuid, @internal, @partitions, @replicationFactor, @underReplicated,
         @offline, @records, @size, @cleanupPolicy, @retentionMs, @configSet)`,
      {
        entity,
        uuid,
        internal: Number(internal),
        partitions: partitions.length,
        replicationFactor: partitions.reduce(
          (least, { replicas }) => Math.min(least, replicas.length),
          Infinity,
        ),
        underReplicated: partitions.filter(({ replicas, inSync }) => inSync.length < replicas.length).length,
        offline: partitions.filter(({ leader }) => leader === null).length,
        records: sum(
          partitions.map(({ start, end }) => (start === null || end === null ? null : Number(end - start))),
        ),
        size: sum(partitions.map(({ size }) => size)),
        cleanupPolicy: config('cleanup.policy'),
        retentionMs: retention === null ? null : Number(retention),
        configSet: configSets.get(configs) ?? null,
      },
    );
    for (const { partition, leader, replicas, inSync, start, end, size } of partitions) {
      store.run(
        'INSERT INTO cache_partitions VALUES (@entity, @partition, @leader, @replicas, @inSync, @start, @end, @size)',
        { entity, partition, leader, replicas: toJson(replicas), inSync: toJson(inSync), start, end, size },
      );
    }
  }
  store.run(
    'DELETE FROM cache_config_sets WHERE hash NOT IN (SELECT config_set FROM cache_topics WHERE config_set NOT NULL)',
  );
}
