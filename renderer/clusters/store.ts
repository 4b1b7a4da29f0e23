import { create } from 'zustand';
import type { Unlock } from '../../shared/contract/changes.ts';
import type { Cluster } from '../../shared/contract/clusters.ts';
import type { ClusterSummary } from '../../shared/contract/discovery.ts';
import type { WorkspaceStatus } from '../../shared/contract/governance.ts';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { watch } from '../api/use-query.ts';

interface ClustersState {
  /** Null until the engine has answered. */
  clusters: Cluster[] | null;
  statuses: ClusterSummary[];
  workspaces: WorkspaceStatus[];
  unlocked: Unlock[];
  /** Why the engine cannot answer at all. */
  problem: Problem | null;
  /** The cluster that lists are narrowed to. */
  scope: string | undefined;
}

export const useClusters = create<ClustersState>(() => ({
  clusters: null,
  statuses: [],
  workspaces: [],
  unlocked: [],
  problem: null,
  scope: undefined,
}));

export const setScope = (scope: string | undefined) => useClusters.setState({ scope });

export const useCluster = (name: string | undefined) =>
  useClusters(({ clusters }) => clusters?.find((cluster) => cluster.name === name));

export const useUnlockedUntil = (name: string) =>
  useClusters(({ unlocked }) => unlocked.find(({ cluster }) => cluster === name)?.until);

/** The mode that holds now, with an unlock. */
export function useMode(name: string) {
  const mode = useCluster(name)?.mode;
  return useUnlockedUntil(name) ? 'full' : mode;
}

export const useClusterStatus = (name: string) =>
  useClusters(({ statuses }) => statuses.find((status) => status.cluster === name));

export const useHasSeveralClusters = () => useClusters(({ clusters }) => (clusters?.length ?? 0) > 1);

export function followClusters(): void {
  watch('clusters.list', {}, (reply) => {
    if (!reply.ok) return useClusters.setState({ problem: reply.problem });
    useClusters.setState(({ scope }) => ({
      clusters: reply.value,
      problem: null,
      scope: reply.value.find(({ name }) => name === scope)?.name,
    }));
  });
  watch('clusters.unlocked', {}, (reply) => reply.ok && useClusters.setState({ unlocked: reply.value }));
  watch('sync.summary', {}, (reply) => reply.ok && useClusters.setState({ statuses: reply.value }));
  watch('governance.status', {}, (reply) => reply.ok && useClusters.setState({ workspaces: reply.value }));
  api.subscribe((event) => {
    if (event.type !== 'sync-progress') return;
    useClusters.setState(({ statuses }) => ({
      statuses: statuses.map((each) =>
        each.cluster === event.cluster ? { ...each, progress: event.progress } : each,
      ),
    }));
  });
}

/** The statuses of one cluster, or of all. */
export const useStatuses = (cluster: string | undefined) =>
  useClusters(({ statuses }) => statuses).filter(
    (status) => cluster === undefined || status.cluster === cluster,
  );

/** How many things in a workspace someone should look at. */
export const attentionIn = ({ conflicts, blocked, queued, missing }: WorkspaceStatus) =>
  conflicts + blocked + queued + missing;

/**
 * Whether the team's edits have ever been read, on this cluster or on any. Until then, a field with no value
 * is unknown, not unset.
 */
export const useKnowsEdits = (cluster: string | undefined): boolean =>
  useClusters(
    ({ clusters, workspaces }) =>
      clusters?.some(({ name, recording }) => recording && (cluster ?? name) === name) ||
      workspaces.some((each) => isOn(each, cluster) && each.readAt !== null),
  );

const isOn = ({ clusters }: WorkspaceStatus, cluster: string | undefined) =>
  cluster === undefined || clusters.includes(cluster);

export const useEditsProblem = (cluster: string | undefined) =>
  useClusters(
    ({ workspaces }) => workspaces.find((each) => isOn(each, cluster) && each.readProblem)?.readProblem,
  );
