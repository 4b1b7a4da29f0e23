import { ListOrdered, UserX } from 'lucide-react';
import type { Found, GroupDetail, GroupOffset, Member } from '../../shared/contract/catalog.ts';
import { formatCount } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { TopicLink } from '../catalog/links.tsx';
import { accessTab } from '../entity/access-tab.tsx';
import {
  EntityFrame,
  notVisibleTab,
  Overview,
  useKafkaEntity,
  type EntityTab,
} from '../entity/EntityFrame.tsx';
import { LineageView } from '../lineage/LineageView.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { figureColumn, offsetColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Property, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { Figure, None, Unknown } from '../ui/values.tsx';
import { GroupState, Lag, LAG_REASONS, protocolOf } from './labels.tsx';

function offsetColumns({ group: { cluster }, members }: GroupDetail): ArrayColumn<GroupOffset>[] {
  const committed = offsetColumn('committed', 'Committed');
  return [
    {
      ...textColumn('topic', 'Topic', 'minmax(130px, 2fr)'),
      cell: ({ topic }) => <TopicLink cluster={cluster} name={topic} />,
    },
    figureColumn('partition', 'Partition', 80, String),
    {
      ...committed,
      optional: true,
      cell(row, index) {
        const { topic: name, partition, committed: offset, lagUnknown } = row;
        if (offset === null) return lagUnknown === 'not-read' ? <Unknown /> : <None />;
        return (
          <Link
            to={{ page: 'topic', cluster, name, tab: 'messages', startAt: { partition, offset } }}
            title="Read from here"
          >
            {committed.cell(row, index)}
          </Link>
        );
      },
    },
    { ...offsetColumn('endOffset', 'End'), optional: true },
    { ...figureColumn('lag', 'Lag', 96), cell: (row) => <Lag {...row} lagAtLeast={0} /> },
    {
      ...textColumn('clientId', 'Assigned to', 'minmax(110px, 1.6fr)'),
      optional: true,
      cell: ({ clientId }) => <span className="soft">{clientId ?? (members ? <None /> : <Unknown />)}</span>,
    },
  ];
}

const MEMBER_COLUMNS: ArrayColumn<Member>[] = [
  textColumn('clientId', 'Client id', 'minmax(130px, 1.5fr)'),
  { ...textColumn('host', 'Host', 'minmax(110px, 1fr)'), cell: ({ host }) => host },
  {
    ...textColumn('memberId', 'Member id', 'minmax(160px, 2.5fr)'),
    optional: true,
    cell: ({ memberId, instanceId }) => (
      <span className="muted" title={memberId}>
        {instanceId === null ? memberId : `${instanceId} (static)`}
      </span>
    ),
  },
  {
    id: 'partitions',
    header: 'Partitions',
    width: '90px',
    numeric: true,
    cell: ({ assignment }) => (
      <span
        title={assignment.map(({ topic, partitions }) => `${topic}: ${partitions.join(', ')}`).join('\n')}
      >
        {formatCount(assignment.reduce((sum, { partitions }) => sum + partitions.length, 0))}
      </span>
    ),
  },
];

function GroupOverview({ entity, detail }: { entity: Found; detail: GroupDetail }) {
  const { group, members, offsets, coordinator, assignor } = detail;
  const details = (
    <>
      <Property label="Protocol">
        {protocolOf(group)}
        {group.protocolType !== 'consumer' && group.protocolType !== '' && `, ${group.protocolType}`}
      </Property>
      <Property label="Assignor">{assignor || (members ? <None /> : <Unknown />)}</Property>
      <Property label="Coordinator">{coordinator === null ? <Unknown /> : `Broker ${coordinator}`}</Property>
    </>
  );
  return (
    <Overview entity={entity} details={details}>
      <Scroll>
        {group.problem && <ProblemNotice tone="warning" problem={group.problem} />}
        <Stats>
          <Stat label="Lag" note={group.lagUnknown && LAG_REASONS[group.lagUnknown]}>
            <Lag {...group} />
          </Stat>
          <Stat label="State">
            <GroupState state={group.state} />
          </Stat>
          <Stat label="Members">
            <Figure value={group.members} format={formatCount} />
          </Stat>
          <Stat label="Topics">
            {group.problem && offsets.length === 0 ? <Unknown /> : formatCount(group.topics.length)}
          </Stat>
        </Stats>
        <Section title="Members">
          <Card>
            {members?.length ? (
              <ArrayTable label="Members" columns={MEMBER_COLUMNS} rows={members} maxRows={8} />
            ) : (
              <EmptyState
                icon={UserX}
                title={members ? 'Nobody is connected' : 'The members could not be read'}
              />
            )}
          </Card>
        </Section>
        <Section title="Offsets">
          <Card>
            {offsets.length > 0 ? (
              <ArrayTable label="Offsets" columns={offsetColumns(detail)} rows={offsets} maxRows={24} />
            ) : (
              <EmptyState
                icon={ListOrdered}
                title={group.lagUnknown === 'not-read' ? LAG_REASONS['not-read'] : 'No commits are visible'}
              >
                Kafka leaves out the commits on topics that this login may not describe.
              </EmptyState>
            )}
          </Card>
        </Section>
      </Scroll>
    </Overview>
  );
}

const tabsOf = (entity: Found, detail: GroupDetail): EntityTab[] => [
  {
    id: 'overview',
    label: 'Overview',
    parts: ['groups', 'offsets'],
    content: <GroupOverview entity={entity} detail={detail} />,
  },
  accessTab(entity.cluster, 'group', detail.acls),
  { id: 'lineage', label: 'Lineage', parts: ['groups'], content: <LineageView focus={entity} /> },
];

export function GroupPage({ cluster, name, tab }: { cluster: string; name: string; tab?: string }) {
  const { entity, problem } = useKafkaEntity(cluster, 'group', name);
  const { data: detail, problem: detailProblem } = useQuery('groups.get', { cluster, name });
  return (
    <EntityFrame
      {...{ cluster, name, tab }}
      kind="group"
      entity={detail === undefined ? undefined : entity}
      problem={problem ?? detailProblem}
      tabs={(entity) => (detail ? tabsOf(entity, detail) : [notVisibleTab(entity)])}
    />
  );
}
