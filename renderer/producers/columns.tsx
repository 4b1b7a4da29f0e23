import type { Producer } from '../../shared/contract/producers.ts';
import { describeDoubt, producerLabel } from '../../shared/wording/producer.ts';
import { AppLink, TeamLink } from '../apps/labels.tsx';
import { GradeBadge } from '../evidence/labels.tsx';
import type { Route } from '../shell/navigation.ts';
import type { ArrayColumn } from '../ui/ArrayTable.tsx';
import { textColumn } from '../ui/columns.tsx';
import { Link } from '../ui/Link.tsx';
import { None, Unknown } from '../ui/values.tsx';

export const producerRoute = ({
  cluster,
  topic,
  producerId,
}: Pick<Producer, 'cluster' | 'topic' | 'producerId'>): Route => ({
  page: 'producer',
  cluster,
  topic,
  producerId,
});

export function AppOf({ producer }: { producer: Producer }) {
  const { cluster, app, grade } = producer;
  if (app === null) return <span className="muted truncate">{describeDoubt(producer)}</span>;
  return (
    <span className="row">
      <span className="truncate">
        <AppLink cluster={cluster} name={app} />
      </span>
      {grade && <GradeBadge grade={grade} />}
    </span>
  );
}

export function OwnerOf({ producer: { cluster, app, owner } }: { producer: Producer }) {
  if (owner !== null) return <TeamLink cluster={cluster} name={owner} />;
  return app === null ? <Unknown /> : <None />;
}

export const PRODUCER_COLUMN: ArrayColumn<Producer> = {
  id: 'producer',
  header: 'Producer',
  width: '92px',
  sortBy: ({ producerId }) => (producerId === null ? null : BigInt(producerId)),
  cell: (row) => (
    <Link to={producerRoute(row)} title={producerLabel(row.producerId)}>
      {row.producerId ?? 'no id'}
    </Link>
  ),
};

export const APP_COLUMN: ArrayColumn<Producer> = {
  ...textColumn('app', 'Application', 'minmax(210px, 2fr)'),
  cell: (row) => <AppOf producer={row} />,
};

export const OWNER_COLUMN: ArrayColumn<Producer> = {
  ...textColumn('owner', 'Owner', 'minmax(110px, 1fr)'),
  cell: (row) => <OwnerOf producer={row} />,
};
