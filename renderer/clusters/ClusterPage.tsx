import { Settings2, Unplug } from 'lucide-react';
import { describeSecurity, type Cluster } from '../../shared/contract/clusters.ts';
import type { Broker, ClusterSummary, PartStatus } from '../../shared/contract/discovery.ts';
import { formatBytes, formatCount } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status } from '../ui/Badge.tsx';
import { Button, CopyButton } from '../ui/Button.tsx';
import { figureColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Page, Properties, Property, Scroll, Section, Stat, Stats, Tabs } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { Age, Figure, None, Unknown } from '../ui/values.tsx';
import { Caveats } from './Caveats.tsx';
import { Freshness } from './Freshness.tsx';
import { ClusterBadges, MODE_LABELS, Swatch } from './labels.tsx';
import { PART_LABELS } from './parts.ts';
import { setScope, useCluster, useClusterStatus } from './store.ts';
import { UnlockButton } from './Unlock.tsx';
import { Disks } from '../housekeeping/Disks.tsx';
import { Duplicates } from '../housekeeping/Duplicates.tsx';
import { PartitionHealth } from '../housekeeping/PartitionHealth.tsx';
import { UnusedTopics } from '../housekeeping/UnusedTopics.tsx';

const brokerColumns = (reachable: boolean): ArrayColumn<Broker>[] => [
  { id: 'id', header: 'Id', width: '56px', cell: ({ id }) => id, sortBy: ({ id }) => id },
  {
    id: 'address',
    header: 'Address',
    width: 'minmax(160px, 2fr)',
    cell: ({ host, port }) => (host === null ? <Unknown /> : `${host}:${port}`),
  },
  {
    id: 'rack',
    header: 'Rack',
    width: 'minmax(64px, 1fr)',
    cell: ({ rack }) => rack ?? <None />,
    sortBy: ({ rack }) => rack,
  },
  {
    id: 'state',
    header: 'State',
    width: '112px',
    cell: ({ problem }) =>
      reachable ? (
        <Status tone={problem ? 'danger' : 'ok'} title={problem?.message}>
          {problem ? 'No answer' : 'Answering'}
        </Status>
      ) : (
        <Unknown />
      ),
  },
  figureColumn('leaders', 'Leaders', 80),
  figureColumn('replicas', 'Replicas', 84),
  figureColumn('sizeBytes', 'On disk', 92, formatBytes),
];

function PartState({ state, problem }: PartStatus) {
  if (state === 'ok') return <Status tone="ok">Read</Status>;
  if (state === 'never') return <Status tone="neutral">Not read yet</Status>;
  if (state === 'partial') return <Status tone="warning">Incomplete</Status>;
  const standing = { 'acls-off': 'Off', denied: 'Denied', unsupported: 'Unsupported' }[problem?.code ?? ''];
  return <Status tone={standing ? 'warning' : 'danger'}>{standing ?? 'Failed'}</Status>;
}

function Parts({ parts, problem: general }: ClusterSummary) {
  return (
    <ul className="parts">
      {parts.map((each) => (
        <li key={each.part}>
          <span>{PART_LABELS[each.part]}</span>
          <PartState {...each} />
          <span className="soft">
            {each.problem && each.problem.message !== general?.message && (
              <>
                {each.problem.message} <span className="muted">{each.problem.remedy}</span>
              </>
            )}
          </span>
          <span className="muted">{each.syncedAt && <Age time={each.syncedAt} />}</span>
        </li>
      ))}
    </ul>
  );
}

function Counts({ cluster, counts, parts }: ClusterSummary) {
  const aclsOff = parts.some(({ problem }) => problem?.code === 'acls-off');
  return (
    <Stats>
      <Stat label="Brokers">
        <Figure value={counts.brokers} format={formatCount} />
      </Stat>
      {(['topics', 'groups', 'acls', 'quotas'] as const).map((page) => (
        <Stat key={page} label={page === 'topics' ? 'Topics, with internal' : PART_LABELS[page]}>
          <span onClickCapture={() => setScope(cluster)}>
            <Link to={{ page }}>
              {page === 'acls' && aclsOff ? 'off' : <Figure value={counts[page]} format={formatCount} />}
            </Link>
          </span>
        </Stat>
      ))}
    </Stats>
  );
}

function Connection({ cluster }: { cluster: Cluster }) {
  const { name, bootstrap, security, clusterId, governanceTopic, governanceCluster, recording, mode } =
    cluster;
  return (
    <Section title="Connection">
      <Properties>
        <Property label="Bootstrap">{bootstrap.join(', ')}</Property>
        <Property label="Security">{describeSecurity(security)}</Property>
        <Property label="Mode">{MODE_LABELS[recording ? 'recording' : mode].meaning}</Property>
        <Property label="Governance">
          <Link to={{ page: 'governance', cluster: name }}>
            {governanceTopic}
            {governanceCluster && ` on ${governanceCluster}`}
          </Link>
        </Property>
        <Property label="Cluster id">
          {clusterId ? (
            <>
              <code className="truncate">{clusterId}</code>
              <CopyButton text={clusterId} label="Copy the cluster id" />
            </>
          ) : (
            <Unknown />
          )}
        </Property>
      </Properties>
    </Section>
  );
}

export function ClusterPage({ cluster: name, tab }: { cluster: string; tab?: string }) {
  const cluster = useCluster(name);
  const status = useClusterStatus(name);
  const { data: brokers = [] } = useQuery('brokers.list', { cluster: name });
  const { data: health, problem } = useQuery('clusters.health', { cluster: name });
  if (!cluster) {
    return (
      <Page title={name}>
        <EmptyState icon={Unplug} title="This connection was removed or renamed" />
      </Page>
    );
  }
  const actions = (
    <>
      <Freshness cluster={name} />
      <UnlockButton cluster={name} />
      <Button icon={Settings2} onClick={() => navigate({ page: 'connect', cluster: name })}>
        Edit connection
      </Button>
    </>
  );
  const overview = (
    <div className="split">
      <Scroll>
        {status && <Counts {...status} />}
        {brokers.length > 0 && (
          <Section title="Brokers">
            <Card>
              <ArrayTable
                label="Brokers"
                columns={brokerColumns(status?.reachable === true && !cluster.recording)}
                rows={brokers}
                maxRows={12}
              />
            </Card>
          </Section>
        )}
        {health?.disks && <Disks disks={health.disks} />}
        <Section
          title="Last refresh"
          aside={<span className="muted">Kafka omits what this login may not describe</span>}
        >
          <Card>{status && <Parts {...status} />}</Card>
        </Section>
      </Scroll>
      <SidePanel label="Details">
        <Connection cluster={cluster} />
      </SidePanel>
    </div>
  );
  return (
    <Page
      title={name}
      mark={<Swatch color={cluster.color} />}
      badges={<ClusterBadges name={name} />}
      actions={actions}
    >
      <Caveats cluster={name} parts={[]} />
      <Tabs
        open={tab}
        tabs={[
          { id: 'overview', label: 'Overview', content: overview },
          {
            id: 'partitions',
            label: 'Partitions',
            count: health?.partitions.length || null,
            content: health ? <PartitionHealth health={health} /> : <Pending problem={problem} />,
          },
          { id: 'unused', label: 'Unused topics', content: <UnusedTopics cluster={name} /> },
          { id: 'duplicates', label: 'Duplicate pipelines', content: <Duplicates cluster={name} /> },
        ]}
      />
    </Page>
  );
}
