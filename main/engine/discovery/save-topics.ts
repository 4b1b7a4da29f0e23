import { hash } from 'node:crypto';
import type { ConfigEntry } from '../../../shared/contract/catalog.ts';
import type { TopicMetadata } from '../kafka/metadata.ts';
import { toJson } from '../store/store.ts';
import { boundsOf } from './bounds.ts';
import { cacheTable } from './cache-table.ts';
import { planEntities, type CacheTarget, type Planning } from './entities.ts';
import { sizeOn } from './sizes.ts';
import type { Survey } from './survey.ts';

const TOPICS = cacheTable(
  'cache_topics',
  ['entity'],
  [
    'uuid',
    'internal',
    'partitions',
    'replicationFactor',
    'underReplicated',
    'offline',
    'recordsAtMost',
    'sizeBytes',
    'cleanupPolicy',
    'retentionMs',
    'configSet',
  ],
);
const PARTITIONS = cacheTable(
  'cache_partitions',
  ['topic', 'partition'],
  ['leader', 'replicas', 'inSync', 'startOffset', 'endOffset', 'sizeBytes'],
);

type ConfigSets = Map<ConfigEntry[] | undefined, { key: string; entries: string }>;

/** A sum with an unknown part is unknown. */
const sum = (parts: (number | null)[]): number | null =>
  parts.reduce<number | null>((total, part) => (total === null || part === null ? null : total + part), 0);

function configSetsOf(survey: Survey): ConfigSets {
  return new Map(
    [...new Set(survey.configs.found.values())].map((configs) => {
      const entries = JSON.stringify(configs);
      return [configs, { key: hash('sha256', entries, 'base64url'), entries }];
    }),
  );
}

function rowsOf(survey: Survey, configSets: ConfigSets, metadata: TopicMetadata, entity: number | null) {
  const { name, uuid, internal, partitions: layout } = metadata;
  const configs = survey.configs.found.get(name);
  const config = (key: string) => configs?.find((entry) => entry.name === key)?.value ?? null;
  const retention = config('retention.ms');
  const partitions = layout.map(({ partition, leader, replicas, inSync }) => {
    const { start, end } = boundsOf(survey)(name, partition);
    return {
      topic: entity,
      partition,
      leader,
      replicas: toJson(replicas),
      inSync: toJson(inSync),
      startOffset: start,
      endOffset: end,
      sizeBytes: sizeOn(survey, leader, name, partition) ?? null,
    };
  });
  const topic = {
    entity,
    uuid,
    internal: Number(internal),
    partitions: layout.length,
    replicationFactor: layout.reduce((least, { replicas }) => Math.min(least, replicas.length), Infinity),
    underReplicated: layout.filter(({ replicas, inSync }) => inSync.length < replicas.length).length,
    offline: layout.filter(({ leader }) => leader === null).length,
    recordsAtMost: sum(
      partitions.map(({ startOffset: start, endOffset: end }) =>
        start === null || end === null ? null : Number(end - start),
      ),
    ),
    sizeBytes: sum(partitions.map(({ sizeBytes }) => sizeBytes)),
    cleanupPolicy: config('cleanup.policy'),
    retentionMs: retention === null ? null : Number(retention),
    configSet: configSets.get(configs)?.key ?? null,
  };
  return { name, topic, partitions };
}

export function* planTopics(target: CacheTarget, survey: Survey): Planning {
  const { store } = target;
  const names = survey.topics.found.map(({ name }) => name);
  const entities = planEntities(target, 'topic', names);
  const configSets = configSetsOf(survey);
  const changed: ReturnType<typeof rowsOf>[] = [];
  for (const metadata of survey.topics.found) {
    yield;
    const rows = rowsOf(survey, configSets, metadata, entities.rowId(metadata.name));
    if (TOPICS.has(store, rows.topic) && rows.partitions.every((row) => PARTITIONS.has(store, row))) continue;
    changed.push(rows);
    // One that was deleted and created again keeps no sample or figure of the old one.
    if (store.get('SELECT 1 FROM cache_topics WHERE entity = @entity AND uuid <> @uuid', rows.topic))
      entities.replace(metadata.name);
  }

  return () => {
    entities.write();
    for (const set of configSets.values())
      store.run('INSERT OR IGNORE INTO cache_config_sets VALUES (@key, @entries)', set);
    for (const { name, topic, partitions } of changed) {
      const entity = entities.rowId(name);
      const saved = { ...topic, entity };
      // On a broker with no topic ids, only fewer partitions show that it was created again.
      if (topic.entity !== null)
        store.run('DELETE FROM cache_partitions WHERE topic = @entity AND partition >= @partitions', saved);
      TOPICS.put(store, saved);
      for (const row of partitions) PARTITIONS.put(store, { ...row, topic: entity });
    }
    store.run(
      'DELETE FROM cache_config_sets WHERE hash NOT IN (SELECT config_set FROM cache_topics WHERE config_set NOT NULL)',
    );
  };
}
