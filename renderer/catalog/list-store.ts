import { create } from 'zustand';
import { setScope } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { sortKeyOf, type Sort } from '../ui/table-layout.ts';
import { remember } from '../ui/use-remembered.ts';
import { firstSortOf, type ListName } from './list-sort.ts';

interface ListView {
  query: string;
  sort: Sort;
}

const firstView = (list: ListName): ListView => ({ query: '', sort: firstSortOf(list) });

/** Outlives the pages, so that Back finds a list as it was left. */
export const useLists = create<Record<ListName, ListView> & { internal: boolean; unhealthy: boolean }>(
  () => ({
    topics: firstView('topics'),
    groups: firstView('groups'),
    acls: firstView('acls'),
    quotas: firstView('quotas'),
    internal: false,
    unhealthy: false,
  }),
);

/** Kept out of the store, which would render the list again at every pixel. */
const places = new Map<ListName, { orderKey: string; px: number; cursor: number }>();

export function placeIn(list: ListName, orderKey: string) {
  const left = places.get(list);
  return left?.orderKey === orderKey ? left : { orderKey, px: 0, cursor: 0 };
}

export function keepPlace(
  list: ListName,
  orderKey: string,
  change: { px: number } | { cursor: number },
): void {
  places.set(list, { ...placeIn(list, orderKey), ...change });
}

export function changeList(list: ListName, change: Partial<ListView>): void {
  if (change.sort) remember(sortKeyOf(list), change.sort);
  useLists.setState((lists) => ({ [list]: { ...lists[list], ...change } }));
}

export const filterTerm = (name: string, value: string): string =>
  /[\s"]/.test(value) ? `${name}:"${value.replaceAll('"', '""')}"` : `${name}:${value}`;

/** Opens a list on a query, across clusters unless one is named. */
export function openList(list: ListName, query: string, cluster?: string): void {
  setScope(cluster);
  changeList(list, { query });
  useLists.setState({ unhealthy: false });
  navigate({ page: list });
}
