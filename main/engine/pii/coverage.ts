import { z } from 'zod';
import type { TopicCoverage } from '../../../shared/contract/pii.ts';
import { formatCount, plural } from '../../../shared/format.ts';
import { kafkaId, parseId } from '../../../shared/ids.ts';
import { SCAN_FIELD } from '../../../shared/metadata/pii.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import { readFacts } from '../evidence/facts.ts';
import { keptUntilWritten } from '../store/kept.ts';
import type { Store } from '../store/store.ts';
import { isByService } from './findings.ts';
import { goneSince } from './gone.ts';

const Count = z.number().int().min(0);

/** The value of a topic's `scan:pii`. */
export const Reach = z.object({
  records: Count,
  undecoded: Count,
  /** Records of which the value could not be decoded. */
  opaque: Count,
  offsets: Count.nullable(),
  whole: z.boolean(),
  /** Partitions with records that the sample has none of. */
  missedPartitions: Count,
  /** There were more fields or values than are examined. */
  cut: z.boolean(),
});
export type Reach = z.infer<typeof Reach>;

function judge(reach: Reach): Pick<TopicCoverage, 'state' | 'detail'> {
  const { records, undecoded, opaque, offsets, whole, missedPartitions, cut } = reach;
  if (records === 0) return { state: 'empty', detail: 'It held no records.' };
  if (opaque >= records)
    return {
      state: 'undecodable',
      detail: `None of ${plural(records, 'value')} could be decoded. Choose its format or schema.`,
    };
  const gaps = [
    opaque > 0 && `${plural(opaque, 'value')} could not be decoded.`,
    undecoded > opaque && `${plural(undecoded - opaque, 'key')} could not be decoded.`,
    missedPartitions > 0 && `Nothing was read from ${plural(missedPartitions, 'partition')}.`,
    cut && 'It has more fields or values than are examined.',
  ].filter(Boolean);
  const of = offsets === null ? '' : ` of at most ${formatCount(offsets)}`;
  const read = whole
    ? `Read whole: ${plural(records, 'record')}.`
    : `Sampled ${plural(records, 'record')}${of}.`;
  return { state: gaps.length > 0 ? 'partial' : 'scanned', detail: [read, ...gaps].join(' ') };
}

export function toCoverage(
  { name: cluster, clusterId }: Connection,
  topic: string,
  scan: { reach: Reach; time: string | null; inService?: boolean } | undefined,
  problem: Problem | null,
): TopicCoverage {
  const { records = 0, undecoded = 0, offsets = null, whole = false } = scan?.reach ?? {};
  const unscanned: ReturnType<typeof judge> = problem
    ? { state: problem.code === 'denied' ? 'denied' : 'failed', detail: problem.message }
    : { state: 'never', detail: 'It has not been scanned.' };
  const { state, detail } = scan ? judge(scan.reach) : unscanned;
  return {
    id: kafkaId(clusterId ?? '', 'topic', topic),
    cluster,
    topic,
    state,
    detail: scan?.inService ? `The service says: ${detail}` : detail,
    scannedAt: scan?.time ?? null,
    records,
    undecoded,
    offsets,
    whole,
    problem,
  };
}

function readCoverage(store: Store, connection: Connection): TopicCoverage[] {
  const { key, workspace, clusterId, governanceTopic } = connection;
  if (clusterId === null) return [];
  const filter = { subjectPrefix: kafkaId(clusterId, 'topic', ''), fieldPrefix: SCAN_FIELD };
  const scans = new Map(
    readFacts(store, workspace, filter).flatMap(({ subject, field, value, evidence }) => {
      const [topic, reach] = [parseId(subject), Reach.safeParse(value).data];
      if (field !== SCAN_FIELD || topic?.kind !== 'topic' || !reach) return [];
      return [
        [
          topic.name,
          { reach, time: evidence[0]?.lastSeen ?? null, inService: isByService({ evidence }) },
        ] as const,
      ];
    }),
  );
  const failures = new Map(
    store
      .all<{ topic: string; problem: string }>(
        'SELECT topic, problem FROM pii_failures WHERE connection = @key',
        { key },
      )
      .map(({ topic, problem }) => [topic, JSON.parse(problem) as Problem]),
  );
  const known = store.all<{ name: string }>(
    `SELECT e.name FROM cache_entities e JOIN cache_topics t ON t.entity = e.id
     WHERE e.connection = @key AND e.kind = 'topic' AND NOT t.internal AND e.name NOT GLOB '_*' AND e.name <> @governanceTopic`,
    { key, governanceTopic },
  );
  const isGone = goneSince(store, connection);
  return [...new Set([...known.map(({ name }) => name), ...scans.keys(), ...failures.keys()])]
    .filter((topic) => !isGone(topic, scans.get(topic)?.time ?? null))
    .sort()
    .map((topic) => toCoverage(connection, topic, scans.get(topic), failures.get(topic) ?? null));
}

const kept = keptUntilWritten<TopicCoverage[]>();

/** Each topic that is in the catalog or was scanned, by anyone in the team, with when and how far. Sorted by name. */
export const listCoverage = (store: Store, connection: Connection): TopicCoverage[] =>
  kept(store, connection.key, () => readCoverage(store, connection), connection);
