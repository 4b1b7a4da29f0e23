import { create } from 'zustand';
import type { Direction } from '../../shared/contract/lineage.ts';
import type { Grouping } from '../../shared/contract/topology.ts';

/** How far a focused graph reaches, and what it is shown as. These outlast the page. */
export const useLineage = create<{ direction: Direction; depth: number; shownAs: 'graph' | 'table' }>(() => ({
  direction: 'both',
  depth: 1,
  shownAs: 'graph',
}));

/** These end with the page, so that no later graph is silently filtered. */
export interface Narrowing {
  team?: string;
  tag?: string;
  environment?: string;
  mine?: boolean;
  groupBy: Grouping;
  expanded: string[];
  /** A local date, as a date input gives it. */
  day: string;
}

export const NO_NARROWING: Narrowing = { groupBy: 'none', expanded: [], day: '' };
