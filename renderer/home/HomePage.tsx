import { CircleCheck, House, Send } from 'lucide-react';
import type { Attention, Writer } from '../../shared/contract/diagnosis.ts';
import { formatCount } from '../../shared/format.ts';
import { formatByteRate } from '../../shared/producer-wording.ts';
import { useQuery } from '../api/use-query.ts';
import { TeamLink } from '../apps/labels.tsx';
import { Caveats } from '../clusters/Caveats.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { ClusterName } from '../clusters/labels.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters, useHasSeveralClusters } from '../clusters/store.ts';
import { SeverityIcon } from '../diagnosis/labels.tsx';
import { WatchStatus } from '../diagnosis/WatchStatus.tsx';
import { APP_COLUMN, OWNER_COLUMN, producerRoute } from '../producers/columns.tsx';
import { navigate, type Route } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Page, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Figure } from '../ui/values.tsx';
import './home.css';

const MOST_SHOWN = 50;

const BUSIEST_COLUMNS: ArrayColumn<Writer>[] = [
  textColumn('topic', 'Topic', 'minmax(170px, 2fr)'),
  APP_COLUMN,
  OWNER_COLUMN,
  figureColumn('currentBytesPerSecond', 'Rate', 100, formatByteRate),
];

function routeTo({ cluster, about }: Attention): Route {
  if (about.kind === 'producer') return producerRoute({ cluster, ...about });
  if (about.kind === 'cluster') return { page: 'cluster', cluster };
  if (about.kind === 'partitions') return { page: 'cluster', cluster, tab: 'partitions' };
  if (about.kind === 'finding') return { page: 'access', cluster, finding: about.name };
  if (about.kind === 'denials') return { page: 'sources', cluster, tab: 'denials' };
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
        {owner === null ? 'no known owner' : <TeamLink cluster={cluster} name={owner} />}
      </span>
    </li>
  );
}

export function HomePage() {
  const cluster = useClusters((state) => state.scope);
  const { data: items, problem } = useQuery('attention.list', { cluster });
  const writers = useQuery('writers.list', { cluster }).data;
  const apps = useQuery('apps.list', { cluster }).data;
  const inbox = useQuery('inbox.list', { cluster }).data?.filter(({ dismissed }) => !dismissed);
  const count = (to: Route, rows: unknown[] | undefined) => (
    <Link to={to}>
      <Figure value={rows?.length ?? null} format={formatCount} />
    </Link>
  );
  return (
    <Page
      title="Home"
      icon={House}
      actions={
        <>
          <ScopeSelect />
          <Freshness cluster={cluster} />
        </>
      }
    >
      <Caveats cluster={cluster} parts={['topics']} />
      {!items ? (
        <Pending problem={problem} />
      ) : (
        <Scroll>
          <Section title="Needs attention">
            <Card>
              {items.length > 0 ? (
                <ul>
                  {items.slice(0, MOST_SHOWN).map((item, at) => (
                    <AttentionRow key={at} item={item} />
                  ))}
                </ul>
              ) : (
                <EmptyState icon={CircleCheck} title="Nothing has been found">
                  Trouble with brokers, partitions, producers, groups, connectors and access shows here, and
                  so do open alerts.
                </EmptyState>
              )}
            </Card>
            {items.length > MOST_SHOWN && (
              <p className="muted">
                The worst {MOST_SHOWN} of {formatCount(items.length)}.
              </p>
            )}
          </Section>
          <Stats>
            <Stat label="Applications" note="in the catalog">
              {count({ page: 'apps' }, apps)}
            </Stat>
            <Stat label="Writers" note="each producer, on each topic surveyed">
              {count({ page: 'producers' }, writers)}
            </Stat>
            <Stat label="Inbox" note="groups and producers that no application claims">
              {count({ page: 'apps', tab: 'inbox' }, inbox)}
            </Stat>
          </Stats>
          <Section
            title="Busiest producers"
            aside={
              <Link to={{ page: 'producers' }} className="link text-link">
                All producers
              </Link>
            }
          >
            <Card>
              {writers?.length ? (
                <ArrayTable
                  label="Busiest producers"
                  columns={BUSIEST_COLUMNS}
                  rows={writers.slice(0, 8)}
                  maxRows={8}
                  onOpen={(row) => navigate(producerRoute(row))}
                />
              ) : (
                <EmptyState icon={Send} title="No producer has been seen yet" />
              )}
            </Card>
          </Section>
        </Scroll>
      )}
      <WatchStatus cluster={cluster} />
    </Page>
  );
}
