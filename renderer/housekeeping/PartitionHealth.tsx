import { ArrowLeftRight, CircleCheck } from 'lucide-react';
import { awaitsElection, SKEW } from '../../shared/capacity.ts';
import type { ClusterHealth, Skew, TroubledPartition } from '../../shared/contract/housekeeping.ts';
import { formatBytes } from '../../shared/format.ts';
import { electLeaders } from '../changes/topic-dialogs.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status, type Tone } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { None } from '../ui/values.tsx';
import { ownerColumn } from './owner-column.tsx';

const TROUBLES: Record<TroubledPartition['trouble'], [Tone, string]> = {
  offline: ['danger', 'Offline'],
  'below-minimum': ['danger', 'Below min. in sync'],
  'under-replicated': ['warning', 'Under-replicated'],
  'not-preferred': ['neutral', 'Not the preferred leader'],
};

const TOPIC_COLUMN = textColumn('topic', 'Topic', 'minmax(180px, 2fr)');

const PARTITION_COLUMNS: ArrayColumn<TroubledPartition>[] = [
  TOPIC_COLUMN,
  { ...figureColumn('partition', 'Partition', 84, String), numeric: false },
  {
    ...textColumn('trouble', 'State', '190px'),
    cell: ({ trouble }) => <Status tone={TROUBLES[trouble][0]}>{TROUBLES[trouble][1]}</Status>,
  },
  { ...figureColumn('leader', 'Leader', 72), numeric: false, cell: ({ leader }) => leader ?? <None /> },
  { id: 'replicas', header: 'Replicas', width: '110px', cell: ({ replicas }) => replicas.join(', ') },
  { id: 'inSync', header: 'In sync', width: '110px', cell: ({ inSync }) => inSync.join(', ') || <None /> },
];

const SKEW_COLUMNS: ArrayColumn<Skew>[] = [
  TOPIC_COLUMN,
  figureColumn('partitions', 'Partitions', 90),
  figureColumn('partition', 'Largest', 84, String),
  figureColumn('sizeBytes', 'Its size', 92, formatBytes),
  figureColumn('factor', 'Of the mean', 108, (factor) => `${factor.toFixed(1)}×`),
];

export function PartitionHealth({ health: { cluster, partitions, skewed } }: { health: ClusterHealth }) {
  const open = ({ topic }: { topic: string }) =>
    navigate({ page: 'topic', cluster, name: topic, tab: 'partitions' });
  const canElect = partitions.some(awaitsElection);
  return (
    <Scroll>
      <Section
        title="Replicas and leaders"
        aside={
          canElect && (
            <Button small icon={ArrowLeftRight} onClick={() => electLeaders(cluster)}>
              Elect preferred leaders…
            </Button>
          )
        }
      >
        <Card>
          {partitions.length > 0 ? (
            <ArrayTable
              label="Troubled partitions"
              columns={[...PARTITION_COLUMNS, ownerColumn(cluster)]}
              rows={partitions}
              maxRows={14}
              onOpen={open}
            />
          ) : (
            <Absence cluster={cluster} part="topics">
              <EmptyState icon={CircleCheck} title="Every visible partition is well">
                At the last refresh, each had its preferred leader and all of its replicas in sync.
              </EmptyState>
            </Absence>
          )}
        </Card>
      </Section>
      <Section
        title="Skew"
        aside={
          <span className="muted">
            Topics over {formatBytes(SKEW.bytes)} with a partition of {SKEW.factor} times the mean
          </span>
        }
      >
        <Card>
          {skewed.length > 0 ? (
            <ArrayTable
              label="Skewed topics"
              columns={[...SKEW_COLUMNS, ownerColumn(cluster)]}
              rows={skewed}
              maxRows={12}
              onOpen={open}
            />
          ) : (
            <Absence cluster={cluster} part="sizes">
              <EmptyState icon={CircleCheck} title="No topic is skewed" />
            </Absence>
          )}
        </Card>
      </Section>
    </Scroll>
  );
}
