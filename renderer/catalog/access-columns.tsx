import { Ban } from 'lucide-react';
import type { Acl, Quota } from '../../shared/contract/catalog.ts';
import { formatQuota } from '../../shared/format.ts';
import { Badge } from '../ui/Badge.tsx';
import { textColumn, type SortableColumn } from '../ui/columns.tsx';
import { Link } from '../ui/Link.tsx';
import { None } from '../ui/values.tsx';
import { inWords } from './kinds.ts';
import { PrincipalLink } from './links.tsx';
import { openList } from './list-store.ts';

function Resource({ cluster, resourceType, resourceName: name, patternType }: Acl) {
  const page = ({ TOPIC: 'topic', GROUP: 'group' } as const)[resourceType];
  const isPrefix = patternType === 'PREFIXED';
  if (!isPrefix && name !== '*')
    return page ? (
      <Link to={{ page, cluster, name }} title={name}>
        {name}
      </Link>
    ) : (
      name
    );
  return (
    <span className="row">
      {page ? (
        <button
          type="button"
          className="link truncate"
          title={`Filter the ${page}s by this name`}
          onClick={(event) => {
            event.stopPropagation();
            openList(`${page}s`, isPrefix ? name : '', cluster);
          }}
        >
          {name}
        </button>
      ) : (
        <span className="truncate">{name}</span>
      )}
      <Badge>{isPrefix ? 'prefix' : 'all'}</Badge>
    </span>
  );
}

export const ACL_COLUMNS: SortableColumn<Acl>[] = [
  {
    ...textColumn('principal', 'Principal', 'minmax(130px, 2fr)'),
    cell: ({ cluster, principal }) => <PrincipalLink cluster={cluster} name={principal} />,
  },
  {
    ...textColumn('permission', 'Permission', '88px'),
    cell: ({ permission }) =>
      permission === 'ALLOW' ? (
        <span className="soft">Allow</span>
      ) : (
        <Badge tone="danger" icon={Ban}>
          {inWords(permission)}
        </Badge>
      ),
  },
  {
    ...textColumn('operation', 'Operation', 'minmax(124px, 1fr)'),
    cell: ({ operation }) => inWords(operation),
  },
  {
    ...textColumn('resourceType', 'On', 'minmax(116px, 1fr)'),
    cell: ({ resourceType }) => <span className="soft">{inWords(resourceType)}</span>,
  },
  { ...textColumn('resourceName', 'Resource', 'minmax(130px, 2.4fr)'), cell: (acl) => <Resource {...acl} /> },
  {
    ...textColumn('host', 'From host', 'minmax(80px, 1fr)'),
    cell: ({ host }) => (host === '*' ? <span className="muted">any</span> : host),
  },
];

const partColumn = (key: 'user' | 'clientId', header: string): SortableColumn<Quota> => ({
  ...textColumn(key, header, 'minmax(130px, 1.5fr)'),
  cell({ cluster, defaults, ip, [key]: name }) {
    if (key === 'user' && ip !== null)
      return defaults.includes('ip') ? <Badge>default address</Badge> : `Address ${ip}`;
    if (name === null) return <span className="muted">any</span>;
    if (defaults.includes(key))
      return <Badge title="For each one that has no quota of its own">default</Badge>;
    return key === 'user' ? <PrincipalLink cluster={cluster} name={`User:${name}`} /> : name;
  },
});

const LIMITS = {
  producer_byte_rate: 'Produce',
  consumer_byte_rate: 'Consume',
  request_percentage: 'Request time',
};

export const QUOTA_COLUMNS: SortableColumn<Quota>[] = [
  partColumn('user', 'User'),
  partColumn('clientId', 'Client id'),
  ...Object.entries(LIMITS).map(([key, header]): SortableColumn<Quota> => ({
    id: key,
    header,
    hint: `${key}, on each broker`,
    width: '116px',
    numeric: true,
    sortable: true,
    sortBy: ({ values }) => values[key] ?? null,
    cell: ({ values: { [key]: value } }) => (value === undefined ? <None /> : formatQuota(key, value)),
  })),
  {
    id: 'other',
    header: 'Other limits',
    width: 'minmax(110px, 1.5fr)',
    numeric: true,
    cell: ({ values }) =>
      Object.entries(values)
        .flatMap(([key, value]) => (key in LIMITS ? [] : `${inWords(key)} ${formatQuota(key, value)}`))
        .join(', ') || <None />,
  },
];
