import type { Cluster } from '../../shared/contract/clusters.ts';
import { useClusterStatus } from './store.ts';

const Toned = ({ tone, children }: { tone: string; children: string }) => (
  <span className="toned" data-tone={tone}>
    {children}
  </span>
);

/** A word on how the last refresh went. */
export function Health({ cluster }: { cluster: Cluster }) {
  const status = useClusterStatus(cluster.name);
  if (cluster.recording) return 'Not live';
  if (cluster.missingSecrets.length > 0) return <Toned tone="warning">Needs a password</Toned>;
  if (!status || status.reachable === null) return status?.progress ? 'Connecting…' : 'Not read yet';
  if (!status.reachable) return <Toned tone="danger">Not connected</Toned>;
  const hasGaps = status.parts.some(({ problem }) => problem && problem.code !== 'acls-off');
  return hasGaps ? <Toned tone="warning">Partly read</Toned> : 'Connected';
}
