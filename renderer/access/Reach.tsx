import type { Rights } from '../../shared/contract/access.ts';
import { useQuery } from '../api/use-query.ts';
import { inWords } from '../catalog/kinds.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { textColumn } from '../ui/columns.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { RIGHTS_COLUMN } from './rights-columns.tsx';

/** The visible topics and groups that a principal's ACLs come to. */
export function Reach({ cluster, principal }: { cluster: string; principal: string }) {
  const rows = useQuery('access.reach', { cluster, principal }).data ?? [];
  if (rows.length === 0) return null;
  const columns: ArrayColumn<Rights>[] = [
    {
      ...textColumn('resourceType', 'On', '76px'),
      cell: ({ resourceType }) => <span className="soft">{inWords(resourceType)}</span>,
    },
    {
      ...textColumn('resourceName', 'Name', 'minmax(160px, 2fr)'),
      cell: ({ resourceType, resourceName: name }) =>
        resourceType === 'CLUSTER' ? (
          cluster
        ) : (
          <Link to={{ page: resourceType === 'TOPIC' ? 'topic' : 'group', cluster, name, tab: 'access' }}>
            {name}
          </Link>
        ),
    },
    RIGHTS_COLUMN,
  ];
  return (
    <Section title="What it can reach">
      <Card>
        <ArrayTable label="Reach" columns={columns} rows={rows} maxRows={12} />
      </Card>
    </Section>
  );
}
