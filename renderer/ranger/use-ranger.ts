import type { RangerStatus } from '../../shared/contract/ranger.ts';
import { useQuery } from '../api/use-query.ts';

/** The Ranger whose policies decide on a cluster. Null if ACLs do, and undefined until that is known. */
export function useGuardingRanger(cluster: string | undefined): RangerStatus | null | undefined {
  const { data, problem } = useQuery('ranger.status', cluster ? { cluster } : null);
  if (data === undefined && !problem) return undefined;
  return data?.options.decides ? data : null;
}
