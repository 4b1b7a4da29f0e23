import { FULL_DISK, usedShare } from '../../shared/capacity.ts';
import type { Disk } from '../../shared/contract/housekeeping.ts';
import { formatBytes } from '../../shared/format.ts';
import { formatShare } from '../../shared/wording/producer.ts';
import '../topic/topic.css';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Unknown } from '../ui/values.tsx';

function Used(disk: Disk) {
  const share = usedShare(disk);
  if (disk.offline) return <Badge tone="danger">offline</Badge>;
  if (share === null) return <Unknown why="Brokers before Kafka 3.3 do not say" />;
  const color = share >= FULL_DISK.critical ? 'danger' : share >= FULL_DISK.warning ? 'warning' : 'accent';
  return (
    <span className="share">
      {formatShare(share)}
      <span className="share-track">
        <span style={{ width: `${100 * share}%`, background: `var(--${color})` }} />
      </span>
    </span>
  );
}

const COLUMNS: ArrayColumn<Disk>[] = [
  { ...figureColumn('broker', 'Broker', 68, String), numeric: false },
  textColumn('path', 'Folder', 'minmax(160px, 2fr)'),
  figureColumn('totalBytes', 'Volume', 92, formatBytes),
  figureColumn('usableBytes', 'Free', 92, formatBytes),
  {
    id: 'used',
    header: 'Used',
    width: '132px',
    numeric: true,
    sortBy: usedShare,
    cell: (disk) => <Used {...disk} />,
  },
];

export const Disks = ({ disks }: { disks: Disk[] }) => (
  <Section title="Disks">
    <Card>
      <ArrayTable label="Disks" columns={COLUMNS} rows={disks} maxRows={12} />
    </Card>
  </Section>
);
