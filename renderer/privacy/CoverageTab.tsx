import { Rows3, ScanSearch } from 'lucide-react';
import { useState } from 'react';
import type { TopicCoverage } from '../../shared/contract/pii.ts';
import { formatCount } from '../../shared/format.ts';
import { isCovered } from '../../shared/metadata/pii.ts';
import { TopicLink } from '../catalog/links.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { useHasSeveralClusters, useClusters } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status, type Tone } from '../ui/Badge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { actionsColumn, figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Segmented } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Age, None } from '../ui/values.tsx';
import type { Known } from './ReviewTab.tsx';
import { startScan, useScan } from './scan-store.ts';

type Row = TopicCoverage & { findings: number | null };

/** The worst first. */
const STATES: Record<TopicCoverage['state'], [Tone, string]> = {
  failed: ['danger', 'Failed'],
  denied: ['danger', 'Denied'],
  undecodable: ['warning', 'Undecodable'],
  partial: ['warning', 'In part'],
  never: ['neutral', 'Not scanned'],
  empty: ['neutral', 'Empty'],
  scanned: ['ok', 'Scanned'],
};

function ScanOne({ cluster, topic }: Row) {
  const busy = useScan(({ running }) => running !== null);
  return (
    <IconButton
      small
      icon={ScanSearch}
      label={`Scan ${topic}`}
      disabled={busy}
      onClick={() => void startScan([cluster], [topic])}
    />
  );
}

function detailOf({ detail, problem, scannedAt }: Row): string {
  if (!problem) return detail;
  return scannedAt ? `${detail} The last try failed: ${problem.message}` : `${detail} ${problem.remedy}`;
}

const COLUMNS: ArrayColumn<Row>[] = [
  {
    ...textColumn('topic', 'Topic', 'minmax(180px, 1fr)'),
    cell: ({ cluster, topic }) => <TopicLink cluster={cluster} name={topic} />,
  },
  {
    id: 'state',
    header: 'Coverage',
    width: '124px',
    sortBy: ({ state }) => Object.keys(STATES).indexOf(state),
    cell: ({ state }) => <Status tone={STATES[state][0]}>{STATES[state][1]}</Status>,
  },
  figureColumn('findings', 'Findings', 90),
  {
    id: 'scannedAt',
    header: 'Last scan',
    width: '100px',
    sortBy: ({ scannedAt }) => scannedAt,
    cell: ({ scannedAt }) => (scannedAt ? <Age time={scannedAt} /> : <None />),
  },
  {
    id: 'detail',
    header: 'How far',
    width: 'minmax(240px, 3fr)',
    cell: (row) => <span className="soft">{detailOf(row)}</span>,
  },
  actionsColumn(44, (row) => <ScanOne {...row} />),
];

export function CoverageTab({ findings, coverage }: Known) {
  const scope = useClusters((state) => state.scope);
  const [text, setText] = useState('');
  const [shown, setShown] = useState<'all' | 'gaps'>('all');
  const several = useHasSeveralClusters();
  if (coverage.length === 0)
    return (
      <Absence cluster={scope} part="topics">
        <EmptyState icon={Rows3} title="No topic is visible" />
      </Absence>
    );
  const standing = Map.groupBy(
    findings.filter(({ state }) => state !== 'rejected'),
    ({ cluster, topic }) => `${cluster} ${topic}`,
  );
  const gaps = coverage.filter(({ state }) => state !== 'scanned');
  const rows = (shown === 'gaps' ? gaps : coverage)
    .filter(({ topic }) => topic.toLowerCase().includes(text.trim().toLowerCase()))
    .map((each): Row => ({
      ...each,
      findings: standing.get(`${each.cluster} ${each.topic}`)?.length ?? (isCovered(each) ? 0 : null),
    }));
  return (
    <>
      <Toolbar>
        <Filter label="Filter the topics" value={text} onChange={setText} />
        <Segmented
          label="Topics to show"
          value={shown}
          onChange={setShown}
          options={[
            { value: 'all', label: `All ${formatCount(coverage.length)}` },
            { value: 'gaps', label: `Not covered in full ${formatCount(gaps.length)}` },
          ]}
        />
      </Toolbar>
      {rows.length > 0 ? (
        <ArrayTable
          label="Coverage"
          columns={several ? [CLUSTER_COLUMN, ...COLUMNS] : COLUMNS}
          rows={rows}
          initialSort={{ by: 'state', descending: false }}
          onOpen={({ topic }) => navigate({ page: 'privacy', tab: 'review', item: `${topic}#` })}
        />
      ) : (
        <NoMatch
          noun="topic"
          onClear={() => {
            setText('');
            setShown('all');
          }}
        />
      )}
      <p className="footnote">A sample may miss what is rare. Internal topics are left out.</p>
    </>
  );
}
