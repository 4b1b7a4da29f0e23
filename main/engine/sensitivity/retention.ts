// How long a dataset keeps what it is given, in an auditor's words.
import { formatBytes, formatDuration } from '../../../shared/format.ts';
import { isVirtual } from '../../../shared/wording/store.ts';
import { isTopic } from './places.ts';
import type { Scene } from './scene.ts';

export interface Retention {
  /** -1 is without limit, and null unknown. */
  ms: number | null;
  text: string | null;
}

interface TopicRow {
  policy: string | null;
  ms: number | null;
  bytes: string | null;
}

function ofTopic({ policy, ms, bytes }: TopicRow): Retention {
  if (policy === null || ms === null) return { ms: null, text: null };
  const [compacts, deletes] = [policy.includes('compact'), policy.includes('delete')];
  const cap = deletes && Number(bytes) > 0 ? `${formatBytes(Number(bytes))} a partition` : null;
  if (deletes && ms >= 0)
    return {
      ms,
      text: `${formatDuration(ms)}${cap ? `, or less beyond ${cap}` : ''}${compacts ? ', and compacted' : ''}`,
    };
  const kept = compacts
    ? 'Unlimited: compacted, so the last record of each key stays until a tombstone removes it'
    : 'Unlimited: no record is deleted for its age';
  return { ms: -1, text: cap ? `${kept}. The oldest go beyond ${cap}` : kept };
}

/** Undefined for a topic that the last refresh did not see. */
export function retentionLookup({
  context,
  connections,
  stores,
}: Scene): (dataset: string) => Retention | undefined {
  const keys = JSON.stringify(connections.map(({ key }) => key));
  return (dataset) => {
    const topic = context.store.get<TopicRow>(
      `SELECT cleanup_policy AS policy, retention_ms AS ms,
         (SELECT each.value ->> 'value' FROM cache_config_sets, json_each(entries) each
          WHERE hash = t.config_set AND each.value ->> 'name' = 'retention.bytes') AS bytes
       FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
       WHERE subject = @dataset AND +connection IN (SELECT value FROM json_each(@keys))`,
      { dataset, keys },
    );
    const table = stores.catalogued.get(dataset);
    if (isTopic(dataset)) return topic && ofTopic(topic);
    const text =
      table && isVirtual(table)
        ? 'It holds no data of its own'
        : "Unknown: Headwater cannot see when a store's data is deleted";
    return { ms: null, text };
  };
}
