import { EyeOff, Link2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Found } from '../../shared/contract/catalog.ts';
import type { Part } from '../../shared/contract/discovery.ts';
import { kafkaId, type KafkaKind } from '../../shared/ids.ts';
import { linkTo } from '../../shared/links.ts';
import type { Problem } from '../../shared/problem.ts';
import { readableName } from '../../shared/store-ids.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf } from '../catalog/kinds.ts';
import { Absence } from '../clusters/Absence.tsx';
import { Caveats } from '../clusters/Caveats.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { ClusterBadges, ClusterLink } from '../clusters/labels.tsx';
import { useCluster } from '../clusters/store.ts';
import { IncidentNotices } from '../incidents/IncidentNotices.tsx';
import { History } from '../metadata/Decisions.tsx';
import { MetadataPanel } from '../metadata/MetadataPanel.tsx';
import { StarButton } from '../personal/labels.tsx';
import { CopyButton } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Page, Tabs, type Tab } from '../ui/layout.tsx';

/** By id, which also reaches what a link names but the cache does not hold. */
export function useKafkaEntity(cluster: string, kind: KafkaKind, name: string) {
  const clusterId = useCluster(cluster)?.clusterId;
  const { data, problem } = useQuery('entities.get', {
    cluster,
    entity: clusterId ? kafkaId(clusterId, kind, name) : `${kind}:${name}`,
  });
  return { entity: data, problem };
}

export interface EntityTab extends Tab {
  /** The parts of a refresh that it shows. */
  parts?: Part[];
}

interface EntityFrameProps {
  cluster: string;
  kind: string;
  name: string;
  tab: string | undefined;
  /** Undefined while loading. */
  entity: Found | undefined;
  problem: Problem | null;
  badges?: ReactNode;
  /** After the cluster's name. */
  crumb?: ReactNode;
  /** In place of the cluster's. */
  freshness?: ReactNode;
  tabs: (entity: Found) => EntityTab[];
}

/** What the pages of topics, groups and other entities share: the header, the caveats and the History tab. */
export function EntityFrame(props: EntityFrameProps) {
  const { cluster, kind, name, tab, entity, problem, badges, crumb, freshness, tabs } = props;
  const clusterId = useCluster(cluster)?.clusterId ?? null;
  const all: EntityTab[] | undefined = entity && [
    ...tabs(entity),
    { id: 'history', label: 'History', content: <History entity={entity} /> },
  ];
  const withCaveats = ({ parts = [], content, ...rest }: EntityTab): Tab => ({
    ...rest,
    content: (
      <>
        {/* Messages are read live, and the tab says for itself why it cannot. */}
        {rest.id !== 'messages' && (
          <Caveats
            cluster={cluster}
            parts={parts}
            withEdits={rest.id === 'overview' || rest.id === 'history'}
          />
        )}
        {rest.id === 'overview' && entity && <IncidentNotices entity={entity} />}
        {content}
      </>
    ),
  });
  return (
    <Page
      title={entity ? readableName({ id: entity.id, name }) : name}
      icon={iconOf(kind)}
      crumbs={
        <>
          <span>
            <ClusterLink name={cluster} />
            <ClusterBadges name={cluster} />
          </span>
          {crumb}
        </>
      }
      badges={
        <>
          <CopyButton text={name} label="Copy the name" />
          {entity && (
            <CopyButton
              icon={Link2}
              label="Copy a link"
              text={linkTo({ entity: entity.id, clusterId, tab: tab ?? null })}
            />
          )}
          {entity && <StarButton entity={entity} />}
          {badges}
        </>
      }
      actions={freshness ?? <Freshness cluster={cluster} />}
    >
      {all ? <Tabs tabs={all.map(withCaveats)} open={tab} /> : <Pending problem={problem} />}
    </Page>
  );
}

interface OverviewProps {
  entity: Found;
  details?: ReactNode;
  children: ReactNode;
}

export const Overview = ({ entity, details, children }: OverviewProps) => (
  <div className="split">
    {children}
    <MetadataPanel entity={entity}>{details}</MetadataPanel>
  </div>
);

export const notVisibleTab = (entity: Found): EntityTab => ({
  id: 'overview',
  label: 'Overview',
  content: (
    <Overview entity={entity}>
      <Absence cluster={entity.cluster} part={entity.kind === 'group' ? 'groups' : 'topics'}>
        <EmptyState icon={EyeOff} title={`This ${entity.kind} is not visible`}>
          The last refresh did not see it. It may be deleted, never have existed, or be hidden from this
          login: Kafka does not say which. What people wrote about it is kept.
        </EmptyState>
      </Absence>
    </Overview>
  ),
});
