import { ListOrdered, UserX } from 'lucide-react';
import type { Found, GroupDetail } from '../../shared/contract/catalog.ts';
import { LAG_REASONS } from '../../shared/wording/lag.ts';
import { useQuery } from '../api/use-query.ts';
import { GroupActions } from '../changes/group-dialogs.tsx';
import { accessTab } from '../entity/access-tab.tsx';
import {
  EntityFrame,
  notVisibleTab,
  Overview,
  useKafkaEntity,
  type EntityTab,
} from '../entity/EntityFrame.tsx';
import { LineageView } from '../lineage/LineageView.tsx';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Property, Scroll, Section } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { None, Unknown } from '../ui/values.tsx';
import { memberColumns, offsetColumns } from './detail-columns.tsx';
import { protocolOf } from './labels.tsx';
import { LagHistory } from './LagHistory.tsx';
import { LagSummary } from './LagSummary.tsx';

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
        <LagSummary group={group} />
        <LagHistory group={group} />
        <Section title="Members">
          <Card>
            {members?.length ? (
              <ArrayTable label="Members" columns={memberColumns(detail)} rows={members} maxRows={8} />
            ) : (
              <EmptyState
                icon={UserX}
                title={members ? 'Nobody is connected' : 'The members could not be read'}
              >
                {!members && `It takes an answer from its coordinator, and a DESCRIBE ACL on ${group.name}.`}
              </EmptyState>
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
  accessTab(entity, detail.acls),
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
      badges={detail && <GroupActions group={detail.group} />}
      tabs={(entity) => (detail ? tabsOf(entity, detail) : [notVisibleTab(entity)])}
    />
  );
}
