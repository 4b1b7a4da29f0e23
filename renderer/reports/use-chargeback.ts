import { useEffect, useState } from 'react';
import type { Input } from '../../shared/contract/index.ts';
import type { Report } from '../../shared/contract/report-model.ts';
import { sumOf } from '../../shared/lists.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import type { Query } from '../api/use-query.ts';
import { useClusters, useClusterStatus } from '../clusters/store.ts';

/** It sums the whole period, so it is made again after a refresh or an edit, and not after every change. */
export function useChargeback(input: Input<'reports.chargeback'> & { cluster: string }): Query<Report> {
  const key = JSON.stringify(input);
  const syncedAt = useClusterStatus(input.cluster)?.syncedAt;
  const edits = useClusters(({ workspaces }) => sumOf(workspaces, ({ decisions }) => decisions));
  const [latest, setLatest] = useState<{ key: string; reply: Reply<Report> }>();
  useEffect(() => {
    let isWanted = true;
    void api
      .call('reports.chargeback', JSON.parse(key) as Input<'reports.chargeback'>)
      .then((reply) => isWanted && setLatest({ key, reply }));
    return () => void (isWanted = false);
  }, [key, syncedAt, edits]);
  if (latest?.key !== key) return { data: undefined, problem: null };
  return latest.reply.ok
    ? { data: latest.reply.value, problem: null }
    : { data: undefined, problem: latest.reply.problem };
}
