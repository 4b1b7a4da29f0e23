import { useMemo } from 'react';
import { create } from 'zustand';
import type { PersonalView, SavedSearch } from '../../shared/contract/personal.ts';
import { closenessIn, mineFirst, type Ownable } from '../../shared/metadata/personal.ts';
import { watch } from '../api/use-query.ts';
import { openList } from '../catalog/list-store.ts';
import { useClusters } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';

export const usePersonal = create<PersonalView>(() => ({
  teams: [],
  tags: [],
  favourites: [],
  searches: [],
}));

export function followPersonalView(): void {
  watch('personal.get', {}, (reply) => {
    // Every list depends on it, so an answer that says the same must not render them again.
    if (reply.ok && JSON.stringify(reply.value) !== JSON.stringify(usePersonal.getState()))
      usePersonal.setState(reply.value);
  });
}

export function useCloseness() {
  const view = usePersonal();
  return useMemo(() => closenessIn(view), [view]);
}

export function useMineFirst<Row extends Ownable>(rows: Row[] | undefined): Row[] | undefined {
  const view = usePersonal();
  return useMemo(() => rows && mineFirst(view, rows), [view, rows]);
}

export function openSearch({ search }: SavedSearch): void {
  if (search.in !== 'records') return openList(search.in, search.query, useClusters.getState().scope);
  const { text, where, topics, since } = search;
  navigate({ page: 'search', text, where, topics, since });
}
