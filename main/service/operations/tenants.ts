import type { Cluster } from '../../../shared/contract/clusters.ts';

/** The names of each workspace's connections. Two that have not been reached yet count as two workspaces. */
export function tenantsOf(clusters: Cluster[]): string[][] {
  const byWorkspace = Map.groupBy(clusters, ({ name, governanceCluster, governanceTopic }) => {
    const host = clusters.find((each) => each.name === (governanceCluster ?? name));
    return JSON.stringify([governanceTopic, host?.clusterId ?? [host?.name]]);
  });
  return [...byWorkspace.values()].map((members) => members.map(({ name }) => name));
}
