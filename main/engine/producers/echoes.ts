// A program that reads one topic and writes another often keeps the headers, and with them its source's name.
import { kafkaId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import { readParts } from '../discovery/parts.ts';
import type { Store } from '../store/store.ts';
import type { HeaderMarks, KnownApp } from './attribution/scene.ts';

/** The topics with records that some program may be reading. */
function possibleSources(store: Store, { key, clusterId }: Connection, apps: KnownApp[]) {
  const inputs = new Set(apps.flatMap((app) => app.inputs.map(({ id }) => id)));
  const [groups, acls] = readParts(store, key, ['groups', 'acls']);
  // Without the right that ACLs take, a broker leaves groups out of its list and does not say so.
  const mayMissGroups = groups?.state !== 'ok' || acls?.problem?.code === 'denied';
  return store
    .all<{ name: string; hasGroup: number; isSurveyed: number }>(
      `SELECT e.name, e.name IN (SELECT topic FROM cache_surveys WHERE connection = @key) AS isSurveyed,
         e.name IN (SELECT o.topic FROM cache_group_offsets o JOIN cache_entities g ON g.id = o.consumer_group
           WHERE g.connection = @key) AS hasGroup
       FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
       WHERE e.connection = @key AND e.name NOT GLOB '_*' AND (coalesce(t.records_at_most, 1) > 0 OR isSurveyed)`,
      { key },
    )
    .filter(
      ({ name, hasGroup }) =>
        mayMissGroups || hasGroup || inputs.has(kafkaId(clusterId ?? '', 'topic', name)),
    );
}

export const unsurveyedSources = (...given: Parameters<typeof possibleSources>): string[] =>
  possibleSources(...given).flatMap(({ name, isSurveyed }) => (isSurveyed ? [] : name));

/** Tells whether a producer's names may be copies: another has them on a topic that is read, or nobody has looked. */
export function echoFinder(store: Store, connection: Connection, apps: KnownApp[]) {
  const load = () => {
    const sources = possibleSources(store, connection, apps);
    const names = new Set(sources.map(({ name }) => name));
    const named = store
      .all<{ value: string; topic: string; producerId: string | null }>(
        `SELECT name.value ->> 'value' AS value, topic, producer_id AS producerId
         FROM cache_producers, json_each(headers, '$.names') name WHERE connection = @key`,
        { key: connection.key },
      )
      .filter(({ topic }) => names.has(topic));
    return {
      isUnchecked: sources.some(({ isSurveyed }) => !isSurveyed),
      byValue: Map.groupBy(named, ({ value }) => value),
    };
  };
  let loaded: ReturnType<typeof load> | undefined;
  return (topic: string, producerId: string | null, { names }: HeaderMarks): boolean => {
    if (names.length === 0) return false;
    const { isUnchecked, byValue } = (loaded ??= load());
    return (
      isUnchecked ||
      names
        .flatMap(({ value }) => byValue.get(value) ?? [])
        .some((other) => other.topic !== topic && (producerId === null || other.producerId !== producerId))
    );
  };
}
