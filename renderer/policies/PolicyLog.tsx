import { ScrollText } from 'lucide-react';
import type { PolicyLogLine } from '../../shared/contract/policies.ts';
import { useQuery } from '../api/use-query.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status } from '../ui/Badge.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Link } from '../ui/Link.tsx';
import { Age } from '../ui/values.tsx';
import { TargetLink } from './labels.tsx';

const LEVELS = {
  info: null,
  change: <Status tone="ok">Applied</Status>,
  error: <Status tone="danger">Failed</Status>,
};

const COLUMNS: ArrayColumn<PolicyLogLine>[] = [
  { id: 'time', header: 'When', width: '110px', cell: ({ time }) => <Age time={time} /> },
  {
    id: 'policy',
    header: 'Policy',
    width: 'minmax(120px, 1fr)',
    cell: ({ cluster, policy }) => <Link to={{ page: 'policy', cluster, name: policy }}>{policy}</Link>,
  },
  { id: 'level', header: 'Outcome', width: '90px', cell: ({ level }) => LEVELS[level] },
  textColumn('text', 'What', 'minmax(240px, 4fr)'),
  {
    id: 'where',
    header: 'Where',
    width: '100px',
    cell: ({ inService }) => (inService ? 'The service' : 'Here'),
  },
  {
    id: 'entity',
    header: 'Entity',
    width: 'minmax(140px, 1.4fr)',
    optional: true,
    cell: ({ cluster, entity }) => entity && <TargetLink cluster={cluster} id={entity} />,
  },
];

/** Of one policy, or without a name of all. */
export function PolicyLog({ cluster, name }: { cluster: string | undefined; name?: string }) {
  const { data, problem } = useQuery('policies.log', { cluster, name, limit: 2000 });
  if (!data) return <Pending problem={problem} />;
  if (data.length === 0)
    return (
      <EmptyState icon={ScrollText} title="Nothing has run on this computer">
        Each computer keeps its own log. The changes of all of them are under Activity.
      </EmptyState>
    );
  const hidden = [name && 'policy', !data.some(({ inService }) => inService) && 'where'];
  return <ArrayTable label="Log" rows={data} columns={COLUMNS.filter(({ id }) => !hidden.includes(id))} />;
}
