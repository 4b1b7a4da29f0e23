import type { Found, TopicDetail } from '../../shared/contract/catalog.ts';
import { useQuery } from '../api/use-query.ts';
import { TopicActions } from '../changes/topic-dialogs.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { accessTab } from '../entity/access-tab.tsx';
import { EntityFrame, notVisibleTab, useKafkaEntity, type EntityTab } from '../entity/EntityFrame.tsx';
import { LineageView } from '../lineage/LineageView.tsx';
import { MessagesTab } from '../messages/MessagesTab.tsx';
import { Sensitivity } from '../metadata/labels.tsx';
import { TopicProducers } from '../producers/TopicProducers.tsx';
import { QualityBadge } from '../quality/labels.tsx';
import { QualityTab } from '../quality/QualityTab.tsx';
import { SchemaTab } from '../schemas/SchemaTab.tsx';
import { sensitivityTab } from '../sensitivity/tab.tsx';
import type { Route } from '../shell/navigation.ts';
import { CompareTab } from './CompareTab.tsx';
import { ConfigTab } from './ConfigTab.tsx';
import { Consumers } from './Consumers.tsx';
import { DeclaredReaders } from './DeclaredReaders.tsx';
import { TopicHealth } from './labels.tsx';
import { PartitionsTab } from './PartitionsTab.tsx';
import { TopicOverview } from './TopicOverview.tsx';

export function TopicPage({ cluster, name, tab, startAt }: Extract<Route, { page: 'topic' }>) {
  const { entity, problem } = useKafkaEntity(cluster, 'topic', name);
  const several = useHasSeveralClusters();
  const { data: detail, problem: detailProblem } = useQuery('topics.get', { cluster, name });
  const { data: [quality] = [] } = useQuery('quality.topics', entity ? { cluster, topic: entity.id } : null);

  const tabsOf = (entity: Found, detail: TopicDetail): EntityTab[] => [
    {
      id: 'overview',
      label: 'Overview',
      parts: ['offsets', 'groups'],
      content: <TopicOverview entity={entity} detail={detail} />,
    },
    {
      id: 'messages',
      label: 'Messages',
      content: <MessagesTab cluster={cluster} topic={name} startAt={startAt} />,
    },
    {
      id: 'schema',
      label: 'Schema',
      parts: ['schemas'],
      content: <SchemaTab cluster={cluster} topic={detail.topic} />,
    },
    { id: 'quality', label: 'Quality', content: <QualityTab entity={entity} /> },
    {
      id: 'partitions',
      label: 'Partitions',
      count: detail.partitions.length,
      parts: ['offsets', 'sizes'],
      content: <PartitionsTab detail={detail} />,
    },
    { id: 'producers', label: 'Producers', content: <TopicProducers cluster={cluster} topic={name} /> },
    {
      id: 'consumers',
      label: 'Consumers',
      count: detail.consumers.length || null,
      parts: ['groups', 'offsets'],
      content: (
        <>
          <Consumers detail={detail} />
          <DeclaredReaders detail={detail} />
        </>
      ),
    },
    accessTab(entity, detail.acls),
    {
      id: 'config',
      label: 'Config',
      parts: detail.configs ? [] : ['configs'],
      content: <ConfigTab detail={detail} />,
    },
    sensitivityTab(entity),
    ...(several ? [{ id: 'compare', label: 'Compare', content: <CompareTab topic={name} /> }] : []),
    { id: 'lineage', label: 'Lineage', parts: ['groups'], content: <LineageView focus={entity} /> },
  ];

  return (
    <EntityFrame
      {...{ cluster, name, tab }}
      kind="topic"
      entity={detail === undefined ? undefined : entity}
      problem={problem ?? detailProblem}
      badges={
        <>
          {entity?.sensitivity && <Sensitivity value={entity.sensitivity} />}
          {detail && <TopicHealth topic={detail.topic} />}
          {quality && <QualityBadge named quality={quality} />}
          {detail && <TopicActions detail={detail} />}
        </>
      }
      tabs={(entity) => (detail ? tabsOf(entity, detail) : [notVisibleTab(entity)])}
    />
  );
}
