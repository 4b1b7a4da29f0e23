import type { Group } from '../../shared/contract/catalog.ts';
import {
  LAG_COLUMN,
  MEMBERS_COLUMN,
  STATE_COLUMN,
  TIME_LAG_COLUMN,
  VERDICT_COLUMN,
} from '../group/columns.tsx';
import { protocolOf } from '../group/labels.tsx';
import { BulkEditor } from '../metadata/BulkEditor.tsx';
import { navigate, routeOf } from '../shell/navigation.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import type { Column } from '../ui/column.ts';
import { None, Unknown } from '../ui/values.tsx';
import { nameColumn, OWNER_COLUMN, TAGS_COLUMN } from './entity-columns.tsx';
import { iconOf } from './kinds.ts';
import { TopicLink } from './links.tsx';
import { ListPage } from './ListPage.tsx';
import { useList } from './use-list.ts';
import { useSelection } from './use-selection.tsx';

function Topics({ cluster, topics, problem }: Group) {
  const [first, ...others] = topics;
  if (first === undefined) return problem ? <Unknown why={problem.message} /> : <None />;
  return (
    <span className="row tight soft">
      <span className="truncate">
        <TopicLink cluster={cluster} name={first} />
      </span>
      {others.length > 0 && (
        <span className="tab-count" title={others.join('\n')}>
          +{others.length}
        </span>
      )}
    </span>
  );
}

const COLUMNS: Column<Group>[] = [
  nameColumn('Group'),
  VERDICT_COLUMN,
  { ...STATE_COLUMN, optional: true },
  { ...OWNER_COLUMN, optional: true },
  {
    id: 'topics',
    header: 'Reads',
    optional: true,
    width: 'minmax(120px, 1.9fr)',
    cell: (group) => <Topics {...group} />,
  },
  { ...TAGS_COLUMN, width: 'minmax(110px, 1.3fr)', optional: true },
  MEMBERS_COLUMN,
  {
    id: 'type',
    header: 'Protocol',
    optional: true,
    width: '84px',
    sortable: true,
    cell: (group) => <span className="soft">{protocolOf(group)}</span>,
  },
  LAG_COLUMN,
  TIME_LAG_COLUMN,
];

export function GroupsPage() {
  const list = useList('groups');
  const selection = useSelection(list);
  return (
    <ListPage
      title="Consumer groups"
      icon={iconOf('group')}
      list={list}
      placeholder="Filter by name, tag: or owner:"
      alsoShows={['offsets']}
      columns={[selection.column, ...COLUMNS]}
      onOpen={(group) => navigate(routeOf(group))}
      onToggle={selection.toggle}
      isSelected={selection.has}
      empty={
        <EmptyState icon={iconOf('group')} title="No consumer groups are visible">
          Either there are none, or this login may not describe them. Kafka does not say which.
        </EmptyState>
      }
    >
      <BulkEditor entities={selection.entities} onClear={selection.clear} />
    </ListPage>
  );
}
