// What needs attention among partitions.
import type { Attention } from '../../../shared/contract/diagnosis.ts';
import type { TroubledPartition } from '../../../shared/contract/housekeeping.ts';
import { formatSome, plural } from '../../../shared/format.ts';

/** One lost broker touches most topics, and their entries would push all else off the screen. */
const MOST_LISTED = 5;

/** The worst first. */
const TROUBLES = [
  { trouble: 'offline', severity: 'critical', title: 'Offline', with: 'no leader' },
  {
    trouble: 'below-minimum',
    severity: 'critical',
    title: 'Refusing writes',
    with: 'fewer replicas in sync than min.insync.replicas, where writes with acks=all fail',
  },
  {
    trouble: 'under-replicated',
    severity: 'warning',
    title: 'Short of replicas',
    with: 'a replica out of sync',
  },
] as const;

/** Each topic once, by its worst trouble. */
export function replicaTroubles(cluster: string, partitions: TroubledPartition[]): Attention[] {
  const listed = new Set<string>();
  return TROUBLES.flatMap(({ trouble, severity, title, with: cause }): Attention[] => {
    const found = partitions.filter((each) => each.trouble === trouble && !listed.has(each.topic));
    const topics = Map.groupBy(found, ({ topic }) => topic);
    for (const topic of topics.keys()) listed.add(topic);
    if (topics.size <= MOST_LISTED)
      return [...topics].map(([name, own]) => ({
        cluster,
        severity,
        owner: own[0]?.owner ?? null,
        title: `${title}: ${name}`,
        text: `It has ${plural(own.length, 'partition')} with ${cause}.`,
        about: { kind: 'topic', name },
      }));
    const [only = null, other] = new Set(found.map(({ owner }) => owner));
    return [
      {
        cluster,
        severity,
        owner: other === undefined ? only : null,
        title: `${title}: ${plural(topics.size, 'topic')}`,
        text: `${formatSome([...topics.keys()])} have ${plural(found.length, 'partition')} with ${cause}.`,
        about: { kind: 'partitions', name: cluster },
      },
    ];
  });
}
