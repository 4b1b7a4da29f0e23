import type { ReactNode } from 'react';
import type { Attention } from '../../shared/contract/diagnosis.ts';
import { formatCount } from '../../shared/format.ts';
import { TeamLink } from '../apps/labels.tsx';
import { ClusterName } from '../clusters/labels.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { SeverityIcon } from '../diagnosis/labels.tsx';
import { producerRoute } from '../producers/columns.tsx';
import type { Route } from '../shell/navigation.ts';
import { Card, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import './home.css';

const MOST_SHOWN = 50;

function routeTo({ cluster, about }: Attention): Route {
  if (about.kind === 'producer') return producerRoute({ cluster, ...about });
  if (about.kind === 'cluster') return { page: 'cluster', cluster };
  if (about.kind === 'partitions') return { page: 'cluster', cluster, tab: 'partitions' };
  if (about.kind === 'finding') return { page: 'access', cluster, finding: about.name };
  if (about.kind === 'denials') return { page: 'sources', cluster, tab: 'denials' };
  if (about.kind === 'store') return { page: 'stores', cluster, tab: 'stores' };
  if (about.kind === 'review' || about.kind === 'leaks')
    return { page: 'privacy', cluster, tab: about.kind, item: about.name };
  if (about.kind === 'data-incident') return { page: 'alerts', tab: 'data' };
  if (about.kind === 'destination')
    return { page: 'service', cluster, tab: 'destinations', item: about.name };
  if (about.kind === 'service') return { page: 'service', cluster };
  if (about.kind === 'quality') return { page: 'topic', cluster, name: about.name, tab: 'quality' };
  return {
    page: about.kind,
    cluster,
    name: about.name,
    tab: about.kind === 'topic' ? 'partitions' : undefined,
  };
}

function AttentionRow({ item }: { item: Attention }) {
  const { cluster, severity, title, text, owner } = item;
  const several = useHasSeveralClusters();
  return (
    <li className="attention-row">
      <Link to={routeTo(item)} className="attention">
        <SeverityIcon severity={severity} />
        <span className="grow">
          <strong>{title}</strong>
          <span className="soft">{text}</span>
        </span>
        {several && <ClusterName name={cluster} />}
      </Link>
      <span className="attention-owner muted">
        {owner === null ? (
          !['cluster', 'review', 'store', 'policy', 'destination', 'service'].includes(item.about.kind) &&
          'no known owner'
        ) : (
          <TeamLink cluster={cluster} name={owner} />
        )}
      </span>
    </li>
  );
}

interface AttentionListProps {
  title: string;
  items: Attention[];
  aside?: ReactNode;
  empty: ReactNode;
}

export const AttentionList = ({ title, items, aside, empty }: AttentionListProps) => (
  <Section title={title} aside={aside}>
    <Card>
      {items.length > 0 ? (
        <ul>
          {items.slice(0, MOST_SHOWN).map((item, at) => (
            <AttentionRow key={at} item={item} />
          ))}
        </ul>
      ) : (
        empty
      )}
    </Card>
    {items.length > MOST_SHOWN && (
      <p className="muted">
        The worst {MOST_SHOWN} of {formatCount(items.length)}.
      </p>
    )}
  </Section>
);
