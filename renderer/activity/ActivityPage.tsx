import { EyeOff, History } from 'lucide-react';
import { useState } from 'react';
import type { Activity } from '../../shared/contract/activity.ts';
import type { Mask } from '../../shared/contract/masking.ts';
import { formatCount } from '../../shared/format.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { useQuery } from '../api/use-query.ts';
import { ChangesTab } from '../changes/ChangesTab.tsx';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters, useHasSeveralClusters } from '../clusters/store.ts';
import { acceptUnmasking } from '../masking/MaskNotice.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge, Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Page, Tabs, Toolbar } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { Age, None } from '../ui/values.tsx';
import { OUTCOME_TONES } from './outcomes.ts';

const MAX_ROWS = 5000;
type Placed = { cluster: string; topic: string | null };

function usePlaceColumns(): ArrayColumn<Placed>[] {
  const known = useClusters(({ clusters }) => clusters) ?? [];
  const topic: ArrayColumn<Placed> = {
    ...textColumn('topic', 'Topic', 'minmax(130px, 1fr)'),
    cell({ cluster, topic: name }) {
      if (name === null) return <None />;
      return known.some((each) => each.name === cluster) ? (
        <Link to={{ page: 'topic', cluster, name }}>{name}</Link>
      ) : (
        name
      );
    },
  };
  return useHasSeveralClusters() ? [CLUSTER_COLUMN, topic] : [topic];
}

function Log({ cluster }: { cluster: string | undefined }) {
  const { data, problem } = useQuery('activity.list', { cluster, limit: MAX_ROWS });
  const [filter, setFilter] = useState('');
  const place = usePlaceColumns();
  if (!data) return <Pending problem={problem} />;
  if (data.length === 0) {
    return (
      <EmptyState icon={History} title="Nothing is recorded yet">
        Reveals, exports and writes from this computer are listed here. The log holds no payload. Only writes
        are shared with the team.
      </EmptyState>
    );
  }
  const columns: ArrayColumn<Activity>[] = [
    {
      id: 'time',
      header: 'When',
      width: '96px',
      sortBy: ({ time }) => time,
      cell: ({ time }) => <Age time={time} />,
    },
    {
      ...textColumn('action', 'Action', '124px'),
      cell: ({ action, fields }) => (
        <Badge tone={action === 'reveal' || fields.length > 0 ? 'warning' : 'neutral'}>{action}</Badge>
      ),
    },
    ...place,
    {
      id: 'detail',
      header: 'Detail',
      width: 'minmax(240px, 4fr)',
      cell: ({ detail, fields }) => (
        <span title={[...fields, detail].join('\n')}>
          {fields.length > 0 && <span className="mono">{fields.join(', ')}</span>}
          <span className="soft">
            {fields.length > 0 && detail && ' · '}
            {detail}
          </span>
        </span>
      ),
    },
    {
      ...textColumn('outcome', 'Outcome', '104px'),
      cell: ({ outcome }) => <Status tone={OUTCOME_TONES[outcome]}>{outcome}</Status>,
    },
    { ...textColumn('user', 'Who', '96px'), optional: true },
  ];
  const words = filter.toLowerCase().split(/\s+/);
  const rows = data.filter(({ action, cluster, topic, detail, fields, outcome, user }) => {
    const text = [action, cluster, topic, detail, ...fields, outcome, user].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <>
      <Toolbar>
        <Filter label="Filter the log" value={filter} onChange={setFilter} />
        <span className="grow" />
        <span className="muted">What was done on this computer</span>
      </Toolbar>
      {rows.length > 0 ? (
        <ArrayTable label="Activity" columns={columns} rows={rows} />
      ) : (
        <NoMatch noun="entry" onClear={() => setFilter('')} />
      )}
      {data.length >= MAX_ROWS && (
        <p className="footnote">
          These are the latest {formatCount(MAX_ROWS)}. The command line lists them all.
        </p>
      )}
    </>
  );
}

function Masks({ cluster }: { cluster: string | undefined }) {
  const { data, problem } = useQuery('masks.list', { cluster });
  const place = usePlaceColumns();
  if (!data) return <Pending problem={problem} />;
  const columns: ArrayColumn<Mask>[] = [
    ...place,
    {
      ...textColumn('path', 'Field', 'minmax(180px, 2fr)'),
      cell: ({ path }) => <span className="mono">{readablePath(path)}</span>,
    },
    {
      id: 'why',
      header: 'Why',
      width: 'minmax(300px, 2fr)',
      cell: (mask) =>
        mask.waiting ? (
          <span className="row">
            <Status tone="warning">Someone else removed its tag</Status>
            <Button small onClick={() => void acceptUnmasking(mask)}>
              Stop masking
            </Button>
          </span>
        ) : (
          mask.reasons.join(', ')
        ),
    },
  ];
  return (
    <>
      {data.problems.map((each) => (
        <ProblemNotice key={each.message} banner tone="warning" problem={each} />
      ))}
      {data.masks.length > 0 ? (
        <ArrayTable label="Masked fields" columns={columns} rows={data.masks} />
      ) : (
        <NoEdits cluster={cluster}>
          <EmptyState icon={EyeOff} title="No field is masked by a tag">
            Open a record and mark a field as sensitive. It is then masked for the whole team.
          </EmptyState>
        </NoEdits>
      )}
      {data.unmasked.length > 0 && (
        <p className="footnote">
          Marked sensitive only as a whole, which masks nothing:{' '}
          {data.unmasked.map(({ topic }) => topic).join(', ')}.
        </p>
      )}
    </>
  );
}

export function ActivityPage({ tab }: { tab?: string }) {
  const cluster = useClusters(({ scope }) => scope);
  return (
    <Page title="Activity" icon={History} actions={<ScopeSelect />}>
      <Tabs
        open={tab}
        tabs={[
          { id: 'log', label: 'Log', content: <Log cluster={cluster} /> },
          { id: 'changes', label: 'Changes', content: <ChangesTab cluster={cluster} /> },
          { id: 'masks', label: 'Masked fields', content: <Masks cluster={cluster} /> },
        ]}
      />
    </Page>
  );
}
