import type { GroupDetail, GroupOffset, Member } from '../../shared/contract/catalog.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { sumOf } from '../../shared/lists.ts';
import { TopicLink } from '../catalog/links.tsx';
import type { ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { figureColumn, offsetColumn, textColumn } from '../ui/columns.tsx';
import { Link } from '../ui/Link.tsx';
import { None, Unknown } from '../ui/values.tsx';
import { Lag, TimeLag } from './labels.tsx';

function Remark({ lost, openTransactionAt }: GroupOffset) {
  if (lost > 0)
    return (
      <Badge
        tone={lost > 1 ? 'danger' : 'neutral'}
        title={`${plural(lost, 'offset')} after the commit went unread before being deleted`}
      >
        {formatCount(lost)} deleted
      </Badge>
    );
  if (openTransactionAt === null) return null;
  return (
    <Badge title={`The next thing to read is a transaction that is open at offset ${openTransactionAt}`}>
      open transaction
    </Badge>
  );
}

export function offsetColumns({ group: { cluster }, members }: GroupDetail): ArrayColumn<GroupOffset>[] {
  const committed = offsetColumn('committed', 'Committed');
  return [
    {
      ...textColumn('topic', 'Topic', 'minmax(130px, 2.4fr)'),
      cell: (row) => (
        <span className="row tight">
          <span className="truncate">
            <TopicLink cluster={cluster} name={row.topic} />
          </span>
          <Remark {...row} />
        </span>
      ),
    },
    figureColumn('partition', 'Partition', 80, String),
    {
      ...textColumn('clientId', 'Assigned to', 'minmax(100px, 1.4fr)'),
      optional: true,
      cell: ({ clientId }) => (
        <span className="soft" title={clientId ?? undefined}>
          {clientId ?? (members ? <None /> : <Unknown />)}
        </span>
      ),
    },
    { ...figureColumn('lag', 'Lag', 112), cell: (row) => <Lag {...row} lagAtLeast={0} /> },
    { ...figureColumn('lagMs', 'Time lag', 84), cell: (row) => <TimeLag {...row} lagMsAtLeast={0} /> },
    {
      ...committed,
      width: 'minmax(112px, 1fr)',
      optional: true,
      cell(row, index) {
        const { topic: name, partition, committed: offset, lagUnknown } = row;
        if (offset === null) return lagUnknown === 'not-read' ? <Unknown /> : <None />;
        return (
          <Link
            to={{ page: 'topic', cluster, name, tab: 'messages', startAt: { partition, offset } }}
            title="Read from here"
          >
            {committed.cell(row, index)}
          </Link>
        );
      },
    },
    { ...offsetColumn('endOffset', 'End'), width: 'minmax(112px, 1fr)', optional: true },
  ];
}

export function memberColumns({ offsets }: GroupDetail): ArrayColumn<Member>[] {
  const byPlace = new Map(offsets.map((row) => [`${row.partition} ${row.topic}`, row]));
  function lagOf({ assignment }: Member) {
    const rows = assignment.flatMap(({ topic, partitions }) =>
      partitions.flatMap((partition) => byPlace.get(`${partition} ${topic}`) ?? []),
    );
    const lagAtLeast = sumOf(rows, ({ lag }) => lag ?? 0);
    const lagUnknown = rows.find((row) => row.lagUnknown)?.lagUnknown ?? null;
    const { lagUnit = 'records', uncounted = null } = rows.find((row) => row.uncounted) ?? {};
    return { lag: lagUnknown ? null : lagAtLeast, lagAtLeast, lagUnknown, lagUnit, uncounted };
  }
  return [
    textColumn('clientId', 'Client id', 'minmax(110px, 1.3fr)'),
    { ...textColumn('host', 'Host', 'minmax(100px, 0.8fr)'), cell: ({ host }) => host },
    {
      id: 'assignment',
      header: 'Assignment',
      width: 'minmax(130px, 2.6fr)',
      cell({ assignment }) {
        const lines = assignment.map(
          ({ topic, partitions }) => `${topic} [${partitions.toSorted((a, b) => a - b).join(', ')}]`,
        );
        return lines.length > 0 ? (
          <span className="soft" title={lines.join('\n')}>
            {lines.join(' ')}
          </span>
        ) : (
          <None />
        );
      },
    },
    {
      ...textColumn('memberId', 'Member id', 'minmax(130px, 1.2fr)'),
      optional: true,
      cell: ({ memberId, instanceId }) => (
        <span className="muted" title={memberId}>
          {instanceId === null ? memberId : `${instanceId} (static)`}
        </span>
      ),
    },
    {
      id: 'lag',
      header: 'Lag',
      width: '112px',
      numeric: true,
      sortBy: (member) => lagOf(member).lagAtLeast,
      cell: (member) => (member.assignment.length > 0 ? <Lag {...lagOf(member)} /> : <None />),
    },
  ];
}
