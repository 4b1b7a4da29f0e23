import { CircleCheck, Plus } from 'lucide-react';
import type { Topic } from '../../shared/contract/catalog.ts';
import { formatBytes } from '../../shared/format.ts';
import { BulkEditor } from '../metadata/BulkEditor.tsx';
import { useQualityColumn } from '../quality/column.tsx';
import { navigate, routeOf } from '../shell/navigation.ts';
import { Retention, TopicHealth } from '../topic/labels.tsx';
import { figureColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Switch } from '../ui/inputs.tsx';
import { nameColumn, OWNER_COLUMN, TAGS_COLUMN } from './entity-columns.tsx';
import { iconOf } from './kinds.ts';
import { useLists } from './list-store.ts';
import { ListPage } from './ListPage.tsx';
import { useList } from './use-list.ts';
import { useSelection } from './use-selection.tsx';
import { CreateTopicDialog } from '../changes/topic-dialogs.tsx';
import { Button } from '../ui/Button.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import type { Column } from '../ui/column.ts';

const NAME_COLUMN = nameColumn<Topic>('Topic', (topic) => <TopicHealth topic={topic} />);
const COLUMNS: Column<Topic>[] = [
  OWNER_COLUMN,
  TAGS_COLUMN,
  { ...figureColumn('partitions', 'Partitions', 88), optional: true },
  {
    ...figureColumn('recordsAtMost', 'Records ≤', 100),
    optional: true,
    hint: 'End minus start offsets. Compaction and transaction markers make the true count smaller.',
  },
  { ...figureColumn('sizeBytes', 'Size', 84, formatBytes), hint: 'One copy of the data, without replicas' },
  {
    ...figureColumn('retentionMs', 'Retention', 96),
    optional: true,
    cell: (topic) => <Retention topic={topic} />,
  },
  { ...figureColumn('groups', 'Groups', 76), optional: true, hint: 'Visible consumer groups that read it' },
];

export function TopicsPage() {
  const { internal, unhealthy, topics } = useLists();
  // Someone who types an underscore first is looking for an internal topic.
  const list = useList('topics', {
    internal: internal || unhealthy || topics.query.startsWith('_'),
    unhealthy,
  });
  const selection = useSelection(list);
  const qualityColumn = useQualityColumn();
  return (
    <ListPage
      title="Topics"
      icon={iconOf('topic')}
      list={list}
      placeholder="Filter by name, tag:PII, owner:payments"
      alsoShows={['offsets', 'sizes', 'configs']}
      columns={[selection.column, NAME_COLUMN, ...qualityColumn, ...COLUMNS]}
      onOpen={(topic) => navigate(routeOf(topic))}
      onToggle={selection.toggle}
      isSelected={selection.has}
      controls={
        <>
          <Switch checked={unhealthy} onChange={(unhealthy) => useLists.setState({ unhealthy })}>
            Unhealthy only
          </Switch>
          <Switch checked={internal} onChange={(internal) => useLists.setState({ internal })}>
            Internal
          </Switch>
          <Button icon={Plus} onClick={() => openDialog((close) => <CreateTopicDialog onClose={close} />)}>
            New topic…
          </Button>
        </>
      }
      empty={
        unhealthy ? (
          <EmptyState icon={CircleCheck} title="No unhealthy topics">
            At the last refresh, every visible partition had a leader and all of its replicas in sync.
          </EmptyState>
        ) : (
          <EmptyState icon={iconOf('topic')} title="No topics are visible">
            Either there are none, or this login may not describe them. Kafka does not say which.
          </EmptyState>
        )
      }
    >
      <BulkEditor entities={selection.entities} onClear={selection.clear} />
    </ListPage>
  );
}
