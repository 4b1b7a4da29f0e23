import { TriangleAlert } from 'lucide-react';
import type { Partition, TopicDetail } from '../../shared/contract/catalog.ts';
import { formatBytes, plural } from '../../shared/format.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge, Status } from '../ui/Badge.tsx';
import { figureColumn, offsetColumn } from '../ui/columns.tsx';
import { Count, Figure, None } from '../ui/values.tsx';
import { awaitsElection, SKEW } from '../../shared/capacity.ts';
import { electLeaders } from '../changes/topic-dialogs.tsx';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import './topic.css';

type Row = Partition & { records: number | null };

const outOfSync = ({ replicas, inSync }: Partition) => replicas.filter((id) => !inSync.includes(id));

function State(partition: Partition) {
  if (partition.leader === null) return <Status tone="danger">Offline</Status>;
  return outOfSync(partition).length > 0 ? (
    <Status tone="warning">Under-replicated</Status>
  ) : (
    <Status tone="ok">In sync</Status>
  );
}

const columns = (mostRecords: number): ArrayColumn<Row>[] => [
  { ...figureColumn('partition', 'Partition', 84, String), numeric: false },
  {
    id: 'state',
    header: 'State',
    width: '140px',
    sortBy: (row) => (row.leader === null ? -Infinity : -outOfSync(row).length),
    cell: (row) => <State {...row} />,
  },
  { ...figureColumn('leader', 'Leader', 72), numeric: false, cell: ({ leader }) => leader ?? <None /> },
  {
    id: 'replicas',
    header: 'Replicas',
    hint: 'The brokers that hold a copy',
    width: 'minmax(120px, 1.2fr)',
    cell: ({ replicas, inSync }) => (
      <span className="row tight">
        {replicas.map((id) =>
          inSync.includes(id) ? (
            <Badge key={id}>{id}</Badge>
          ) : (
            <Badge key={id} tone="warning" icon={TriangleAlert} title={`Broker ${id} is out of sync`}>
              {id}
            </Badge>
          ),
        )}
      </span>
    ),
  },
  { ...offsetColumn('startOffset', 'Start offset'), optional: true },
  offsetColumn('endOffset', 'End offset'),
  {
    ...figureColumn('records', 'Records ≤', 0),
    width: 'minmax(150px, 1.6fr)',
    optional: true,
    cell: ({ records }) => (
      <span className="share">
        <Figure value={records} format={(value) => <Count value={value} roundFrom={1e7} />} />
        <span className="share-track">
          {records ? <span style={{ width: `${(100 * records) / mostRecords}%` }} /> : null}
        </span>
      </span>
    ),
  },
  figureColumn('sizeBytes', 'Size', 92, formatBytes),
];

export function PartitionsTab({ detail }: { detail: TopicDetail }) {
  const rows = detail.partitions.map((each) => ({
    ...each,
    records:
      each.startOffset === null || each.endOffset === null
        ? null
        : Number(BigInt(each.endOffset) - BigInt(each.startOffset)),
  }));
  const most = rows.reduce((max, { records }) => Math.max(max, records ?? 0), 0);
  const { cluster, name, sizeBytes } = detail.topic;
  const astray = rows.filter(awaitsElection).length;
  const largest = rows.reduce((max, row) => Math.max(max, row.sizeBytes ?? 0), 0);
  const skew = sizeBytes !== null && sizeBytes >= SKEW.bytes ? (largest * rows.length) / sizeBytes : 0;
  return (
    <>
      {astray > 0 && (
        <Notice
          banner
          title={`${plural(astray, 'partition is', 'partitions are')} not led by the preferred broker.`}
          action={
            <Button small onClick={() => electLeaders(cluster, name)}>
              Elect…
            </Button>
          }
        >
          That loads the brokers unevenly.
        </Notice>
      )}
      {skew >= SKEW.factor && (
        <Notice banner title={`Skewed: the largest partition is ${skew.toFixed(1)} times the mean.`}>
          Its keys are few or uneven, or partitions were added later.
        </Notice>
      )}
      <ArrayTable label="Partitions" columns={columns(most)} rows={rows} />
    </>
  );
}
