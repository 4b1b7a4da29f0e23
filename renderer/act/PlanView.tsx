import type { Move, WritePlan, WriteStatus } from '../../shared/contract/produce.ts';
import { formatBytes, formatCount, plural } from '../../shared/format.ts';
import { sumOf } from '../../shared/lists.ts';
import { describeOffsets, describeWrite } from '../../shared/wording/write-report.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { Card, Properties, Property } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';

const MAX_ROWS = 6;
const PLACE = [
  textColumn('topic', 'Topic', 'minmax(120px, 1fr)'),
  figureColumn('partition', 'Partition', 84, String),
] as const;

const MOVE_COLUMNS: ArrayColumn<Move>[] = [
  {
    id: 'from',
    header: 'Record',
    width: '112px',
    cell: ({ from }) => <span className="mono">{`${from.partition}:${from.offset}`}</span>,
  },
  {
    id: 'to',
    header: 'Goes to',
    width: 'minmax(200px, 1fr)',
    sortBy: ({ to }) => to?.topic ?? '',
    cell: ({ to, refusal, redrivenAt }) =>
      to ? (
        <span>
          {to.topic} <span className="muted">partition {to.partition}</span>
          {redrivenAt && (
            <span className="act-remark">
              {' · '}redriven <Age time={redrivenAt} />
            </span>
          )}
        </span>
      ) : (
        <span className="act-remark" title={refusal ?? undefined}>
          Stays. {refusal}
        </span>
      ),
  },
];

export function PlanView({ plan: { records, bytes, facts, targets, moves, warnings } }: { plan: WritePlan }) {
  const topics = [...Map.groupBy(targets, ({ topic }) => topic)];
  const count = (some: WritePlan['targets']) => formatCount(sumOf(some, (each) => each.records));
  return (
    <>
      <Properties>
        <Property label="Writes">
          {plural(records, 'record')} <span className="muted">· {formatBytes(bytes)}</span>
        </Property>
        {moves.length > 0 && topics.length > 0 && (
          <Property label="To">
            {topics
              .map(([topic, some]) => (topics.length > 1 ? `${topic} (${count(some)})` : topic))
              .join(', ')}
          </Property>
        )}
        {facts.map(([label, value]) => (
          <Property key={label} label={label}>
            {value}
          </Property>
        ))}
      </Properties>
      <Card>
        {moves.length > 0 ? (
          <ArrayTable label="Where each record goes" columns={MOVE_COLUMNS} rows={moves} maxRows={MAX_ROWS} />
        ) : (
          <ArrayTable<WritePlan['targets'][number]>
            label="Where the records go"
            columns={[...PLACE, figureColumn('records', 'Records', 96)]}
            rows={targets}
            maxRows={MAX_ROWS}
          />
        )}
      </Card>
      {warnings.map((warning) => (
        <ProblemNotice key={warning.message} tone="warning" problem={warning} />
      ))}
    </>
  );
}

export function ResultView({ status }: { status: WriteStatus }) {
  const columns: ArrayColumn<WriteStatus['partitions'][number]>[] = [
    ...PLACE,
    figureColumn('written', 'Written', 84),
    ...(status.unsure > 0 ? [figureColumn('unsure', 'Unconfirmed', 104)] : []),
    { id: 'offsets', header: 'Offsets', width: '170px', numeric: true, cell: describeOffsets },
  ];
  return (
    <>
      {status.problem && <ProblemNotice problem={status.problem} />}
      <Notice tone="warning" title={describeWrite(status)} />
      {status.partitions.length > 0 && (
        <Card>
          <ArrayTable
            label="What was written"
            columns={columns}
            rows={status.partitions}
            maxRows={MAX_ROWS}
          />
        </Card>
      )}
    </>
  );
}
