import { Contact } from 'lucide-react';
import type { OwnerLag } from '../../shared/contract/lag.ts';
import { useQuery } from '../api/use-query.ts';
import { TeamLink } from '../apps/labels.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Count, Figure } from '../ui/values.tsx';
import { TimeLag } from './labels.tsx';

const atLeast = ({ unknown }: OwnerLag) => unknown > 0 && <span className="muted">at least </span>;

const columnsOf = (cluster: string): ArrayColumn<OwnerLag>[] => [
  {
    ...textColumn('owner', 'Team', 'minmax(160px, 1fr)'),
    cell: ({ owner }) =>
      owner === null ? (
        <span className="muted">no known owner</span>
      ) : (
        <TeamLink cluster={cluster} name={owner} />
      ),
  },
  figureColumn('groups', 'Groups', 90),
  {
    ...figureColumn('lag', 'Lag', 160),
    cell: (row) => (
      <Figure
        value={row.lag}
        format={(lag) => (
          <>
            {atLeast(row)}
            <Count value={lag} />
          </>
        )}
      />
    ),
  },
  {
    ...figureColumn('lagMs', 'Time lag', 160),
    cell: ({ lagMs, unknown }) => <TimeLag lagMs={unknown > 0 ? null : lagMs} lagMsAtLeast={lagMs ?? 0} />,
  },
];

/** A group without an owner of its own counts for its application's. */
export function LagByOwner({ cluster }: { cluster: string }) {
  const { data, problem } = useQuery('groups.lagByOwner', { cluster });
  if (!data) return <Pending problem={problem} />;
  if (data.owners.length > 0)
    return (
      <ArrayTable
        label="Lag by team"
        columns={columnsOf(cluster)}
        rows={data.owners}
        initialSort={{ by: 'lag', descending: true }}
      />
    );
  return (
    <Absence cluster={cluster} part="groups">
      {data.syncedAt ? (
        <EmptyState icon={Contact} title="No consumer groups are visible" />
      ) : (
        <EmptyState icon={Contact} title="The lag is unknown">
          The last refresh could not read the groups.
        </EmptyState>
      )}
    </Absence>
  );
}
