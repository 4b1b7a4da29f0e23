import type { SearchedTopic } from '../../../../shared/contract/messages.ts';
import type { ReportBody, ReportColumn, ReportRow } from '../../../../shared/contract/report-model.ts';
import type { SubjectQuery } from '../../../../shared/contract/reports.ts';
import { formatCount, plural } from '../../../../shared/format.ts';
import { kafkaId, parseId } from '../../../../shared/ids.ts';
import { sumOf } from '../../../../shared/lists.ts';
import { nounInStore } from '../../../../shared/store-ids.ts';
import type { Subject } from '../../audit/subject.ts';
import { toEntity } from '../../catalog/entities.ts';
import { datasetEntity } from '../metadata.ts';
import { isUnfinished, subjectCaveats } from './caveats.ts';
import type { Scope } from './scope.ts';
import type { Place, Tally } from './tally.ts';

const MATCHES = {
  whole: 'whole value',
  text: 'inside text',
  case: 'other case',
  bytes: 'inside bytes',
} as const;
const STATES = {
  waiting: 'not searched',
  reading: 'unfinished',
  done: 'searched',
  partial: 'partly searched',
  failed: 'not searched',
} as const;

const TOPIC: ReportColumn = { key: 'topic', label: 'Topic', type: 'text', wide: true };

const endColumns = (key: string, label: string): ReportColumn[] => [
  { key: `${key}At`, label, type: 'time', absent: 'no time' },
  { key: `${key}Record`, label: `${label} record`, type: 'text', hint: 'Partition and offset' },
  { key: `${key}Partition`, label: `${label} partition`, type: 'count', dataOnly: true },
  { key: `${key}Offset`, label: `${label} offset`, type: 'text', dataOnly: true },
];

const PLACE_COLUMNS: ReportColumn[] = [
  TOPIC,
  { key: 'field', label: 'Field', type: 'text', wide: true },
  { key: 'match', label: 'Match', type: 'text' },
  { key: 'records', label: 'Records', type: 'count' },
  ...endColumns('first', 'First'),
  ...endColumns('last', 'Last'),
];

const TOPIC_COLUMNS: ReportColumn[] = [
  TOPIC,
  { key: 'state', label: 'State', type: 'text' },
  { key: 'records', label: 'Records found', type: 'count' },
  { key: 'undecoded', label: 'Undecodable', type: 'count' },
  { key: 'retentionMs', label: 'Retention', type: 'duration' },
  { key: 'removedOffsets', label: 'Gone', type: 'count', hint: 'Offsets before the start of the log' },
  { key: 'problem', label: 'Problem', type: 'text', absent: '–', wide: true },
];

const describeScope = ({ id, tag, everywhere, purpose }: SubjectQuery) =>
  `Where “${id}” occurs in ${everywhere ? 'all visible topics' : tag ? `the topics tagged ${tag}` : 'the sensitive topics'}. Purpose: ${purpose}`;

export function subjectReport(
  connection: Subject,
  query: SubjectQuery,
  scope: Scope,
  tally: Tally,
  scanned: number,
): ReportBody {
  const topicOf = (name: string) => toEntity(kafkaId(connection.clusterId, 'topic', name), connection.name);
  const states = [...tally.topics.values()];
  const whole = states.filter(({ state }) => state === 'done').length;
  const mark = whole < states.length ? 'atLeast' : undefined;
  const marksFor = (topic: string): ReportRow['marks'] =>
    tally.topics.get(topic)?.state === 'done' ? {} : { records: 'atLeast' };
  const places = tally.places.sort(
    (a, b) =>
      Number(b.match === 'whole') - Number(a.match === 'whole') ||
      a.topic.localeCompare(b.topic) ||
      a.path.localeCompare(b.path),
  );

  const endCells = (key: string, topic: string, { partition, offset, time }: Place['first']) => ({
    [`${key}At`]: time,
    [`${key}Record`]: { ...topicOf(topic), record: { partition, offset } },
    [`${key}Partition`]: partition,
    [`${key}Offset`]: offset,
  });
  const placeRow = ({ topic, path, match, records, first, last }: Place): ReportRow => ({
    cells: {
      topic: topicOf(topic),
      field: path,
      match: MATCHES[match],
      records,
      ...endCells('first', topic, first),
      ...endCells('last', topic, last),
    },
    marks: marksFor(topic),
  });
  function topicRow(each: SearchedTopic): ReportRow {
    const { topic, state, undecoded, problem } = each;
    const isUnread = state === 'waiting' || state === 'failed';
    const { retentionMs = null, cleanupPolicy, removed = null } = scope.retention.get(topic) ?? {};
    return {
      cells: {
        topic: topicOf(topic),
        state: STATES[state],
        records: isUnread ? null : (tally.holding.get(topic) ?? 0),
        undecoded: isUnread ? null : undecoded,
        retentionMs: cleanupPolicy === 'compact' ? -1 : retentionMs,
        removedOffsets: removed,
        problem: problem?.message ?? null,
      },
      marks: {
        ...(!isUnread && marksFor(topic)),
        ...(state !== 'done' && !isUnfinished(each) && { state: 'concern' }),
      },
    };
  }
  const holding = [...tally.holding].sort(([, a], [, b]) => b - a);

  return {
    title: 'Subject search',
    scope: describeScope(query),
    figures: [
      {
        key: 'records',
        label: 'Records with the id',
        type: 'count',
        value: sumOf(holding, ([, count]) => count),
        mark,
      },
      { key: 'topics', label: 'Topics with the id', type: 'count', value: holding.length, mark },
      {
        key: 'topicsSearched',
        label: 'Topics searched in full',
        type: 'count',
        value: whole,
        note: `of ${formatCount(states.length)}`,
      },
      { key: 'recordsSearched', label: 'Records searched', type: 'count', value: scanned },
    ],
    charts:
      holding.length > 1
        ? [
            {
              kind: 'bars',
              title: 'Records with the id',
              type: 'count',
              series: [{ label: 'Records' }],
              bars: holding.map(([label, count]) => ({ label, values: [count] })),
            },
          ]
        : [],
    tables: [
      {
        key: 'occurrences',
        title: 'Where it occurs',
        note: 'Whole values come first. A record counts once for each field that holds the id.',
        columns: PLACE_COLUMNS,
        rows: places.map(placeRow),
        empty: `It was not found in ${plural(scanned, 'record')}.`,
      },
      {
        key: 'topics',
        title: 'Topics searched',
        columns: TOPIC_COLUMNS,
        rows: states
          .toSorted((a, b) => Number(a.state === 'done') - Number(b.state === 'done'))
          .map(topicRow),
        empty: 'No topic was searched.',
      },
      {
        key: 'downstream',
        title: 'Downstream, and not searched',
        columns: [
          { key: 'dataset', label: 'Dataset', type: 'text', wide: true },
          { key: 'kind', label: 'Kind', type: 'text' },
          { key: 'id', label: 'Id', type: 'text', dataOnly: true },
        ],
        rows: scope.downstream.map((id) => ({
          cells: {
            dataset: datasetEntity(id, connection.name),
            kind: nounInStore(id) ?? parseId(id)?.kind ?? null,
            id,
          },
        })),
        empty: 'Lineage knows of nothing else downstream of these topics.',
      },
    ],
    caveats: subjectCaveats(tally, scope),
  };
}
