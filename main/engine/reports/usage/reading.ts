// What one refresh says about each topic's use.
import { boundsOf } from '../../discovery/bounds.ts';
import { sizeOn } from '../../discovery/sizes.ts';
import type { Survey } from '../../discovery/survey.ts';
import { mapSliced, type Sliced } from '../../timing/slices.ts';

/** `bytes` is the size of the leader's replica. */
export type Log = [start: number, end: number, bytes: number | null, leader: number | null];

export interface TopicReading {
  uuid: string | null;
  /** Compaction or a remote tier may shrink it while its start stays. */
  shrinks: boolean;
  /** By partition. Null where the offsets are unknown. */
  logs: (Log | null)[];
  /** All replicas together. */
  stored: number | null;
  /** A replica that did not answer was taken to be as large as the others. */
  storedGuessed: boolean;
  /** Each group's commits, by partition. */
  commits: [group: string, offsets: Record<number, number>][];
}

function commitsByTopic({ groups }: Survey) {
  const topics = new Map<string, Map<string, Record<number, number>>>();
  for (const { name, commits } of groups.found.listed) {
    for (const { topic, partition, offset } of commits ?? []) {
      const readers = topics.get(topic) ?? new Map<string, Record<number, number>>();
      const offsets = readers.get(name) ?? {};
      offsets[partition] = Number(offset);
      topics.set(topic, readers.set(name, offsets));
    }
  }
  return topics;
}

export function* readingsOf(survey: Survey): Sliced<Map<string, TopicReading>> {
  const bounds = boundsOf(survey);
  const commits = commitsByTopic(survey);

  return new Map(
    yield* mapSliced(survey.topics.found, ({ name, uuid, partitions }) => {
      const config = (key: string) =>
        survey.configs.found.get(name)?.find((each) => each.name === key)?.value;
      const reading: TopicReading = {
        uuid,
        shrinks: config('cleanup.policy') !== 'delete' || config('remote.storage.enable') === 'true',
        logs: [],
        stored: 0,
        storedGuessed: false,
        commits: [...(commits.get(name) ?? [])],
      };
      for (const { partition, leader, replicas } of partitions) {
        const bytesOn = (broker: number | null) => sizeOn(survey, broker, name, partition);
        const { start, end } = bounds(name, partition);
        reading.logs[partition] =
          start === null || end === null
            ? null
            : [Number(start), Number(end), bytesOn(leader) ?? null, leader];
        const known = replicas.flatMap((broker) => bytesOn(broker) ?? []);
        const missing = replicas.length - known.length;
        reading.storedGuessed ||= missing > 0;
        reading.stored =
          reading.stored === null || known.length === 0
            ? null
            : known.reduce((sum, bytes) => sum + bytes, reading.stored + missing * Math.max(...known));
      }
      return [name, reading] as const;
    }),
  );
}
