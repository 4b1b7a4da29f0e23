import { Fingerprint, Layers, RefreshCw } from 'lucide-react';
import { collisionVerdict, describeCollision, TIE_WORDS } from '../../shared/metadata/app-fields.ts';
import { APP_FIELDS, type AppDetail, type Claim, type Dataset } from '../../shared/contract/apps.ts';
import type { Found } from '../../shared/contract/catalog.ts';
import type { Evidence, Grade } from '../../shared/contract/lineage.ts';
import { formatCount } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { labelOf } from '../catalog/kinds.ts';
import { EntityLink, PrincipalLink } from '../catalog/links.tsx';
import { ConnectorActions } from '../changes/connector-dialogs.tsx';
import { ConnectNotice, ConnectorTasks } from '../endpoints/Connectors.tsx';
import { Overview } from '../entity/EntityFrame.tsx';
import { GradeBadge } from '../evidence/labels.tsx';
import { Lag } from '../group/labels.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Property, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Age, None } from '../ui/values.tsx';
import { AppHealth, ContactProperties } from './labels.tsx';
import { Runners } from './Runners.tsx';

const EVIDENCE_COLUMN: ArrayColumn<{ grade: Grade; evidence: Evidence[] }> = {
  id: 'evidence',
  header: 'Evidence',
  width: 'minmax(170px, 1.4fr)',
  cell({ grade, evidence }) {
    const lastSeen = evidence
      .map((each) => each.lastSeen)
      .sort()
      .at(-1);
    const details = evidence.map(
      (each) => `${each.source}: first seen ${new Date(each.firstSeen).toLocaleString()}`,
    );
    return (
      <span className="row" title={details.join('\n')}>
        <GradeBadge grade={grade} />
        <span className="muted truncate">{lastSeen && <Age time={lastSeen} />}</span>
      </span>
    );
  },
};

const TOPIC_TABS = { messages: 'Messages', producers: 'Producers', config: 'Config' };

const datasetColumns = (cluster: string): ArrayColumn<Dataset & { role: string }>[] => [
  textColumn('role', 'Role', '72px'),
  {
    ...textColumn('name', 'Dataset', 'minmax(170px, 2fr)'),
    cell: (row) => <EntityLink withIcon entity={{ ...row, cluster }} />,
  },
  EVIDENCE_COLUMN,
  {
    id: 'open',
    header: 'Open',
    width: '216px',
    optional: true,
    cell: ({ kind, name }) =>
      kind === 'topic' && (
        <span className="row soft">
          {Object.entries(TOPIC_TABS).map(([tab, label]) => (
            <Link key={tab} to={{ page: 'topic', cluster, name, tab }} className="link text-link">
              {label}
            </Link>
          ))}
        </span>
      ),
  },
];

const claimColumns = (cluster: string): ArrayColumn<Claim>[] => [
  { ...textColumn('kind', 'Kind', '130px'), cell: ({ kind }) => labelOf(TIE_WORDS[kind]) },
  {
    ...textColumn('name', 'Name', 'minmax(170px, 2fr)'),
    cell({ kind, name }) {
      if (name.endsWith('*')) return name;
      if (kind === 'group') return <Link to={{ page: 'group', cluster, name }}>{name}</Link>;
      return kind === 'principal' ? <PrincipalLink cluster={cluster} name={name} /> : name;
    },
  },
  EVIDENCE_COLUMN,
];

export function AppOverview({ entity, detail }: { entity: Found; detail: AppDetail }) {
  const { app, row, health, contact, collisions, ownerCandidates } = detail;
  const { cluster, name } = app;
  const connectors =
    useQuery('connectors.list', { cluster }).data?.filter((each) => each.name === name) ?? [];
  const datasets = [
    ...app.inputs.map((each) => ({ ...each, role: 'Reads' })),
    ...app.outputs.map((each) => ({ ...each, role: 'Writes' })),
  ];
  const details = (
    <>
      {app.owner !== null && <ContactProperties cluster={cluster} name={app.owner} contact={contact} />}
      {APP_FIELDS.map((field) => (
        <Property key={field} label={labelOf(field)}>
          {app[field] ?? <None />}
        </Property>
      ))}
      <Property label="Known from">{app.registered ? 'A registration' : app.sources.join(', ')}</Property>
    </>
  );
  return (
    <Overview entity={entity} details={details}>
      <Scroll>
        {connectors.map((connector) => (
          <ConnectNotice key={connector.endpoint} connector={connector} />
        ))}
        {collisions.length > 0 && (
          <Notice tone="warning" title="Claims overlap.">
            {collisions.map((each) => `${describeCollision(each)} ${collisionVerdict(each)}`).join(' ')}
          </Notice>
        )}
        {ownerCandidates.length > 0 && (
          <Notice tone="warning" title="Its sources disagree on the owner.">
            {ownerCandidates.map(({ owner, source }) => `${source} says ${owner}. `)}Set the owner to settle
            it.
          </Notice>
        )}
        <Stats>
          <Stat label="Health" note={health.reason}>
            <AppHealth {...health} />
          </Stat>
          <Stat label="Lag" note={row.groups.length === 0 && 'It claims no group.'}>
            {row.groups.length === 0 ? <None /> : <Lag {...row} />}
          </Stat>
          <Stat label="Inputs">{formatCount(row.inputs.length)}</Stat>
          <Stat label="Outputs">{formatCount(row.outputs.length)}</Stat>
        </Stats>
        {connectors.map((connector) => (
          <Section
            key={connector.endpoint}
            title={`Tasks on ${connector.endpoint}`}
            aside={<ConnectorActions connector={connector} />}
          >
            <Card>
              <ConnectorTasks connector={connector} />
            </Card>
          </Section>
        ))}
        {health.runners.length > 0 && (
          <Section
            title="Runners"
            aside={
              <TaskButton small icon={RefreshCw} task={() => act('runners.check', { cluster, name })}>
                Check now
              </TaskButton>
            }
          >
            <Card>
              <Runners runners={health.runners} />
            </Card>
          </Section>
        )}
        <Section title="What it reads and writes">
          <Card>
            {datasets.length > 0 ? (
              <ArrayTable label="Datasets" columns={datasetColumns(cluster)} rows={datasets} maxRows={12} />
            ) : (
              <EmptyState icon={Layers} title="No input or output is known" />
            )}
          </Card>
        </Section>
        <Section title="How Kafka knows it">
          <Card>
            {app.claims.length > 0 ? (
              <ArrayTable label="Claims" columns={claimColumns(cluster)} rows={app.claims} maxRows={10} />
            ) : (
              <EmptyState icon={Fingerprint} title="It claims no id">
                Add its client ids, groups and principals, so that its producers and its lag can be traced to
                it.
              </EmptyState>
            )}
          </Card>
        </Section>
      </Scroll>
    </Overview>
  );
}
