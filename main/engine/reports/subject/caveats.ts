import type { SearchedTopic } from '../../../../shared/contract/messages.ts';
import type { Caveat } from '../../../../shared/contract/report-model.ts';
import { formatSome, plural } from '../../../../shared/format.ts';
import { parseId } from '../../../../shared/ids.ts';
import { sumOf } from '../../../../shared/lists.ts';
import { nameInStore } from '../../../../shared/store-ids.ts';
import { gap, method } from '../frame.ts';
import type { Scope } from './scope.ts';
import type { Tally } from './tally.ts';

export const isUnfinished = ({ state }: SearchedTopic) => state === 'waiting' || state === 'reading';

export function subjectCaveats({ topics, lookalikes }: Tally, scope: Scope): Caveat[] {
  const all = [...topics.values()];
  const named = (test: (each: SearchedTopic) => unknown) => all.filter(test).map(({ topic }) => topic);
  const about = (code: string, names: string[], text: (count: string) => string, noun = 'topic') =>
    names.length > 0 ? [gap(code, `${text(plural(names.length, noun))}: ${formatSome(names, 5)}.`)] : [];
  const isTrimmed = ({ topic }: SearchedTopic) => {
    const { removed, cleanupPolicy } = scope.retention.get(topic) ?? {};
    return removed || cleanupPolicy?.includes('compact');
  };
  const [inKafka, inStores] = [true, false].map((wanted) =>
    scope.downstream
      .filter((id) => id.startsWith('kafka://') === wanted)
      .map((id) => (wanted ? parseId(id)?.name : nameInStore(id)) ?? id),
  );
  const isDenied = ({ problem }: SearchedTopic) => problem?.code === 'denied';
  const undecoded = plural(
    sumOf(all, (each) => each.undecoded),
    'record',
  );
  const alike = plural(sumOf(lookalikes.values()), 'record');
  return [
    ...about('stopped', named(isUnfinished), (count) => `The search stopped before the end of ${count}`),
    ...about('denied', named(isDenied), (count) => `This connection may not read ${count}`),
    ...about(
      'unread',
      named((each) => each.problem && !isDenied(each)),
      (count) => `Some or all of ${count} could not be read`,
    ),
    ...about(
      'undecodable',
      named((each) => each.undecoded),
      (count) => `Only the bytes of ${undecoded} that could not be decoded were searched, in ${count}`,
    ),
    ...about(
      'lookalikes',
      [...lookalikes.keys()],
      (count) =>
        `Not counted: ${alike} with the id only inside a longer word, number or address, in ${count}`,
    ),
    ...about(
      'retention',
      named(isTrimmed),
      (count) => `Older records may be gone, by retention, deletion or compaction, from ${count}`,
    ),
    ...about(
      'downstream-stores',
      inStores ?? [],
      (count) => `Stores are not searched, and these topics may feed ${count}`,
      'dataset',
    ),
    ...about(
      'sensitive-stores',
      scope.stored.map((id) => nameInStore(id) ?? id),
      (count) => `Such data is also in ${count} of the stores, which are not searched`,
      'dataset',
    ),
    ...about(
      'downstream-topics',
      inKafka ?? [],
      (count) => `The data may also flow to ${count} outside this search`,
    ),
    ...about('untagged', scope.others, (count) => `The search left out ${count} without the tag`),
    ...about('other-clusters', scope.otherClusters, (count) => `It left out ${count}`, 'other connection'),
    method(
      'matching',
      'Keys, values and headers were decoded and searched for the id in any letter case, also in masked fields. Another spelling, such as a phone number with other spaces, and an id that is hashed, encrypted or encoded, is not found.',
    ),
    method(
      'transactions',
      'Records of aborted transactions, and those behind an open one, are not searched.',
    ),
    method(
      'retained',
      'Only what the brokers hold now is searched: no backup, and no copy that lineage does not know.',
    ),
  ];
}
