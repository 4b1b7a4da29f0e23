import { useCallback, useState } from 'react';
import type { Input, Output } from '../../shared/contract/index.ts';
import { hasChoices } from '../../shared/metadata/personal.ts';
import { unwrap } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { useClusters } from '../clusters/store.ts';
import { usePersonal } from '../personal/store.ts';
import type { ListName } from './list-sort.ts';
import { useLists } from './list-store.ts';

const PAGE_ROWS = 100;
const PAGES_HELD = 3;

export type RowOf<Name extends ListName> = Output<`${Name}.list`>['rows'][number];
export type List<Name extends ListName> = ReturnType<typeof useList<Name>>;

/** A list of any length, of which only the rows around the view are asked for. */
export function useList<Name extends ListName>(name: Name, extra: Partial<Input<`${Name}.list`>> = {}) {
  const { query, sort } = useLists((lists) => lists[name]);
  const cluster = useClusters(({ scope }) => scope);
  const method: `${ListName}.list` = `${name}.list`;
  // Someone who sorts by a figure wants the largest, whoever owns it.
  const mineFirst = usePersonal(hasChoices) && sort.by === 'name' && !sort.descending;
  // The columns' ids are the sort keys, which the engine checks.
  const order = { ...extra, cluster, query, mineFirst, sort: sort.by, descending: sort.descending } as Input<
    typeof method
  >;
  const orderKey = JSON.stringify(order);

  const [offset, setOffset] = useState(0);
  const onRange = useCallback(
    (first: number) => setOffset(Math.max(0, Math.round(first / PAGE_ROWS) - 1) * PAGE_ROWS),
    [],
  );
  const input = { ...order, offset, limit: PAGES_HELD * PAGE_ROWS };
  const { data, problem, answered } = useQuery(method, input, { keepPrevious: true });
  const rows = (data?.rows ?? []) as RowOf<Name>[];

  return {
    name,
    cluster,
    query,
    sort,
    orderKey,
    problem,
    total: data?.total,
    onRange,
    rowAt: (index: number): RowOf<Name> | undefined => rows[index - (answered?.offset ?? 0)],
    fetchRows: async (range: { offset?: number; limit?: number }) =>
      unwrap(await api.call(method, { ...order, ...range })).rows as RowOf<Name>[],
  };
}
