import { incidentState } from '../../shared/wording/alert.ts';
import type { Incident } from '../../shared/contract/alerts.ts';
import { formatDuration } from '../../shared/format.ts';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status, type Tone } from '../ui/Badge.tsx';
import { textColumn } from '../ui/columns.tsx';
import { Age } from '../ui/values.tsx';
import { routeToCause } from './causes.ts';

const TONES: Record<Incident['state'], Tone> = {
  firing: 'danger',
  recovering: 'warning',
  unknown: 'neutral',
  closed: 'ok',
};

const lastedMs = ({ since, closedAt }: Incident) =>
  Math.max(0, Date.parse(closedAt ?? since) - Date.parse(since));

const COLUMNS: ArrayColumn<Incident>[] = [
  {
    ...textColumn('state', 'State', '140px'),
    cell: (row) => (
      <Status tone={row.ending && row.ending !== 'resolved' ? 'neutral' : TONES[row.state]}>
        {incidentState(row)}
      </Status>
    ),
  },
  {
    ...textColumn('title', 'Incident', 'minmax(180px, 1.4fr)'),
    cell: ({ title }) => <strong title={title}>{title}</strong>,
  },
  {
    id: 'detail',
    header: 'Detail',
    width: 'minmax(200px, 3fr)',
    cell({ state, detail, unknownWhy }) {
      const text =
        state === 'unknown' || state === 'recovering'
          ? `${unknownWhy ?? 'All is well now.'} Before: ${detail}`
          : detail;
      return (
        <span className="soft" title={text}>
          {text}
        </span>
      );
    },
  },
  { ...textColumn('since', 'Began', '104px'), cell: ({ since }) => <Age time={since} /> },
];

const LASTED: ArrayColumn<Incident> = {
  id: 'lasted',
  header: 'Lasted',
  width: '88px',
  numeric: true,
  sortBy: lastedMs,
  cell: (row) => formatDuration(lastedMs(row)),
};

const RAISED_BY: ArrayColumn<Incident> = {
  id: 'service',
  header: 'Raised by',
  width: '170px',
  cell: ({ service, closedAt }) =>
    service ? (
      <span title={service.instance}>
        The service
        {service.heardAt && !closedAt && (
          <span className="muted">
            , <Age time={service.heardAt} />
          </span>
        )}
      </span>
    ) : (
      'This laptop'
    ),
};

export function Incidents({ label, incidents }: { label: string; incidents: Incident[] }) {
  const several = useHasSeveralClusters();
  const columns = [
    ...COLUMNS,
    ...(incidents[0]?.closedAt ? [LASTED] : []),
    ...(incidents.some(({ service }) => service) ? [RAISED_BY] : []),
    ...(several ? [CLUSTER_COLUMN] : []),
  ];
  return (
    <ArrayTable
      label={label}
      columns={columns}
      rows={incidents}
      onOpen={(row) => navigate(routeToCause(row))}
    />
  );
}
