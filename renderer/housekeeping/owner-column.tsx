import { TeamLink } from '../apps/labels.tsx';
import type { ArrayColumn } from '../ui/ArrayTable.tsx';
import { textColumn } from '../ui/columns.tsx';
import { None } from '../ui/values.tsx';

export const ownerColumn = (cluster: string): ArrayColumn<{ owner: string | null }> => ({
  ...textColumn('owner', 'Owner', 'minmax(110px, 1fr)'),
  cell: ({ owner }) => (owner === null ? <None /> : <TeamLink cluster={cluster} name={owner} />),
});
