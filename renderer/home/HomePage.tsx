import { CircleCheck, House, Send, UserRound } from 'lucide-react';
import type { Attention, Writer } from '../../shared/contract/diagnosis.ts';
import { formatCount } from '../../shared/format.ts';
import { hasChoices } from '../../shared/metadata/personal.ts';
import { formatByteRate } from '../../shared/wording/producer.ts';
import { useQuery } from '../api/use-query.ts';
import { Absence } from '../clusters/Absence.tsx';
import { Caveats } from '../clusters/Caveats.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters, useKnowsEdits, useStatuses } from '../clusters/store.ts';
import { WatchStatus } from '../diagnosis/WatchStatus.tsx';
import { ChooseDialog } from '../personal/ChooseDialog.tsx';
import { Shortcuts } from '../personal/Shortcuts.tsx';
import { usePersonal } from '../personal/store.ts';
import { APP_COLUMN, OWNER_COLUMN, producerRoute } from '../producers/columns.tsx';
import { navigate, type Route } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Page, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Figure } from '../ui/values.tsx';
import { AttentionList } from './AttentionList.tsx';
import { Journeys } from './Journeys.tsx';

const BUSIEST_COLUMNS: ArrayColumn<Writer>[] = [
  textColumn('topic', 'Topic', 'minmax(170px, 2fr)'),
  APP_COLUMN,
  OWNER_COLUMN,
  figureColumn('currentBytesPerSecond', 'Rate', 100, formatByteRate),
];

function Findings({ cluster, items }: { cluster: string | undefined; items: Attention[] }) {
  const view = usePersonal();
  const nothing = (
    <Absence cluster={cluster} part="topics">
      <EmptyState icon={CircleCheck} title="Nothing has been found">
        Trouble with brokers, partitions, producers, groups, connectors, access and data shows here, and so do
        open alerts.
      </EmptyState>
    </Absence>
  );
  if (!hasChoices(view) || items.length === 0)
    return <AttentionList title="Needs attention" items={items} empty={nothing} />;
  const others = items.filter(({ mine }) => !mine);
  const critical = others.filter(({ severity }) => severity === 'critical').length;
  return (
    <>
      <AttentionList
        title="Yours"
        aside={<span className="muted truncate">{[...view.teams, ...view.tags].join(', ')}</span>}
        items={items.filter(({ mine }) => mine)}
        empty={
          <p className="attention soft">Nothing has been found about your teams, tags and favourites.</p>
        }
      />
      {others.length > 0 && (
        <AttentionList
          title="Everything else"
          aside={critical > 0 && <Badge tone="danger">{critical} critical</Badge>}
          items={others}
          empty={null}
        />
      )}
    </>
  );
}

export function HomePage() {
  const cluster = useClusters((state) => state.scope);
  const { data: items, problem } = useQuery('attention.list', { cluster }, { costly: true });
  const { data: writers, problem: writersProblem } = useQuery('writers.list', { cluster }, { costly: true });
  const apps = useQuery('apps.list', { cluster }, { costly: true }).data;
  const inbox = useQuery('inbox.list', { cluster }, { costly: true }).data?.filter(
    ({ dismissed }) => !dismissed,
  );
  const knowsEdits = useKnowsEdits(cluster);
  const knowsGroups = useStatuses(cluster).some(({ parts }) =>
    parts.some(({ part, syncedAt }) => part === 'groups' && syncedAt),
  );
  const isSurveyed = useQuery('writers.status', { cluster }, { costly: true }).data?.some(
    ({ surveyed }) => surveyed > 0,
  );
  // An empty list is a count of zero only if its source has been read.
  const count = (to: Route, rows: unknown[] | undefined, isRead: boolean | undefined) => (
    <Link to={to}>
      <Figure value={rows && (isRead || rows.length > 0) ? rows.length : null} format={formatCount} />
    </Link>
  );
  return (
    <Page
      title="Home"
      icon={House}
      actions={
        <>
          <Button icon={UserRound} onClick={() => openDialog((close) => <ChooseDialog onClose={close} />)}>
            Your view…
          </Button>
          <ScopeSelect />
          <Freshness cluster={cluster} />
        </>
      }
    >
      <Caveats cluster={cluster} parts={['topics', 'groups', 'acls']} withEdits />
      {!items ? (
        <Pending problem={problem} />
      ) : (
        <Scroll>
          <Journeys />
          <Shortcuts cluster={cluster} />
          <Findings cluster={cluster} items={items} />
          <Stats>
            <Stat label="Applications" note="in the catalog">
              {count({ page: 'apps' }, apps, knowsEdits)}
            </Stat>
            <Stat label="Writers" note="each producer, on each topic surveyed">
              {count({ page: 'producers' }, writers, isSurveyed)}
            </Stat>
            <Stat label="Inbox" note="groups and producers that no application claims">
              {count({ page: 'apps', tab: 'inbox' }, inbox, knowsGroups)}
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
              {!writers ? (
                <Pending problem={writersProblem} />
              ) : writers.length > 0 ? (
                <ArrayTable
                  label="Busiest producers"
                  columns={BUSIEST_COLUMNS}
                  rows={writers.slice(0, 8)}
                  maxRows={8}
                  onOpen={(row) => navigate(producerRoute(row))}
                />
              ) : (
                <Absence cluster={cluster} part="topics">
                  <EmptyState icon={Send} title="No producer has been seen yet" />
                </Absence>
              )}
            </Card>
          </Section>
        </Scroll>
      )}
      <WatchStatus cluster={cluster} />
    </Page>
  );
}
