import type { Cluster } from '../../shared/contract/clusters.ts';
import { useClusterStatus } from './store.ts';

const Toned = ({ tone, children }: { tone: string; children: string }) => (
  <span className="toned" data-tone={tone}>
    {children}
  </span>
);

/** A word on how the last refresh went, unless it went well. */
export function Health({ cluster }: { cluster: Cluster }) {
  const status = useClusterStatus(cluster.name);
  if (cluster.recording) return null;
  if (cluster.missingSecrets.length > 0) return <Toned tone="warning">Needs a password</Toned>;
  if (!status || status.reachable === null)
    return <Toned tone="neutral">{status?.progress ? 'Connecting…' : 'Not read yet'}</Toned>;
  if (!status.reachable) return <Toned tone="danger">Not connected</Toned>;
  const gaps = status.parts.flatMap(({ problem }) => (problem && problem.code !== 'acls-off' ? problem : []));
  if (gaps.length === 0) return null;
  return gaps.every(({ code }) => code === 'denied') ? (
    <Toned tone="neutral">Limited rights</Toned>
  ) : (
    <Toned tone="warning">Partly read</Toned>
  );
}
