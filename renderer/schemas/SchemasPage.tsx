import { create } from 'zustand';
import type { Subject } from '../../shared/contract/schemas.ts';
import { formatCount } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf, inWords } from '../catalog/kinds.ts';
import { Absence } from '../clusters/Absence.tsx';
import { Caveats } from '../clusters/Caveats.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Page, Toolbar } from '../ui/layout.tsx';
import { Figure, None, Unknown } from '../ui/values.tsx';
import { LinkedTopic, SubjectName, TypeBadge } from './labels.tsx';

const ICON = iconOf('subject');
const SHOWN_TOPICS = 2;

/** Outlives the page, so that Back finds it as it was. */
const useFilter = create(() => '');

const COLUMNS: ArrayColumn<Subject>[] = [
  {
    ...textColumn('subject', 'Subject', 'minmax(200px, 3fr)'),
    cell: ({ cluster, subject, problem }) => (
      <span className="row">
        <span className="truncate subject-name">
          <SubjectName cluster={cluster} name={subject} />
        </span>
        {problem && (
          <Badge tone="warning" title={problem.message}>
            unreadable
          </Badge>
        )}
      </span>
    ),
  },
  CLUSTER_COLUMN,
  { ...textColumn('type', 'Type', '116px'), cell: ({ type }) => <TypeBadge type={type} /> },
  figureColumn('latest', 'Latest', 80, (version) => `v${version}`),
  {
    id: 'versions',
    header: 'Versions',
    width: '90px',
    optional: true,
    numeric: true,
    sortBy: ({ versions }) => versions.length,
    cell: ({ versions }) => <Figure value={versions.length || null} format={formatCount} />,
  },
  {
    ...textColumn('compatibility', 'Compatibility', '156px'),
    cell: ({ compatibility }) => (compatibility ? inWords(compatibility) : <Unknown />),
  },
  {
    id: 'topics',
    header: 'Topics',
    width: 'minmax(160px, 2fr)',
    sortBy: ({ topics }) => topics[0]?.topic ?? null,
    cell: ({ cluster, topics }) => (
      <span className="row">
        {topics.length === 0 && <None />}
        {topics.slice(0, SHOWN_TOPICS).map((link) => (
          <span key={link.side + link.topic} className="truncate">
            <LinkedTopic cluster={cluster} link={link} />
          </span>
        ))}
        {topics.length > SHOWN_TOPICS && <span className="tab-count">+{topics.length - SHOWN_TOPICS}</span>}
      </span>
    ),
  },
];

export function SchemasPage() {
  const { scope, clusters } = useClusters();
  const filter = useFilter();
  const { data, problem } = useQuery('subjects.list', { cluster: scope });
  const inScope = (clusters ?? []).filter(({ name }) => scope === undefined || name === scope);
  const words = filter.toLowerCase().split(/\s+/);
  const rows = data?.filter(({ subject, topics }) => {
    const text = [subject, ...topics.map(({ topic }) => topic)].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });

  function content() {
    if (!inScope.some(({ registryUrl }) => registryUrl)) {
      const live = inScope.find(({ recording }) => !recording);
      const add = live && (
        <Button variant="primary" onClick={() => navigate({ page: 'connect', cluster: live.name })}>
          Add a registry to {live.name}
        </Button>
      );
      return (
        <EmptyState icon={ICON} title="No schema registry" action={add}>
          With one, its subjects and versions show here. Without, each topic’s Schema tab has the fields that
          a sample of its records shows.
        </EmptyState>
      );
    }
    if (!rows) return <Pending problem={problem} />;
    if (data?.length === 0) {
      return (
        <Absence cluster={scope} part="schemas">
          <EmptyState icon={ICON} title="No subjects">
            The registry has none that this login may see.
          </EmptyState>
        </Absence>
      );
    }
    if (rows.length === 0) return <NoMatch noun="subject" onClear={() => useFilter.setState('', true)} />;
    return (
      <ArrayTable
        label="Subjects"
        columns={COLUMNS.filter(({ id }) => id !== 'cluster' || inScope.length > 1)}
        rows={rows}
        onOpen={({ cluster, subject }) => navigate({ page: 'subject', cluster, name: subject })}
      />
    );
  }

  const count = rows?.length ? <span className="tab-count">{formatCount(rows.length)}</span> : null;
  return (
    <Page title="Schemas" icon={ICON} badges={count} actions={<Freshness cluster={scope} />}>
      <Toolbar>
        <Filter
          label="Filter Schemas"
          placeholder="Filter by subject or topic"
          value={filter}
          onChange={(text) => useFilter.setState(text, true)}
        />
        <ScopeSelect />
      </Toolbar>
      <Caveats cluster={scope} parts={data?.length ? ['schemas'] : []} />
      {content()}
    </Page>
  );
}
