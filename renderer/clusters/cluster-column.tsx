import { textColumn, type SortableColumn } from '../ui/columns.tsx';
import { ClusterLink, ClusterName } from './labels.tsx';
import { useCluster } from './store.ts';

/** A log may name a connection that is gone. */
function ClusterCell({ name }: { name: string }) {
  return useCluster(name) ? <ClusterLink name={name} /> : <ClusterName name={name} />;
}

export const CLUSTER_COLUMN: SortableColumn<{ cluster: string }> = {
  ...textColumn('cluster', 'Cluster', 'minmax(110px, 0.7fr)'),
  cell: ({ cluster }) => <ClusterCell name={cluster} />,
};
