import { useState } from 'react';
import { z } from 'zod';
import { useRemembered } from './use-remembered.ts';

export const [NARROWEST_PX, WIDEST_PX] = [48, 1200];

export const Sort = z.object({ by: z.string(), descending: z.boolean() });
export type Sort = z.infer<typeof Sort>;

/** What someone changed about a table's columns, by their ids. */
const Layout = z.object({ widths: z.record(z.string(), z.number()), hidden: z.array(z.string()) });
type Layout = z.infer<typeof Layout>;

const UNCHANGED: Layout = { widths: {}, hidden: [] };

export type TableLayout = ReturnType<typeof useTableLayout>;

export function useTableLayout(label: string, transient: boolean | undefined) {
  const remembered = useRemembered(`table ${label}`, Layout);
  const passing = useState<Layout>();
  const [changed, save] = transient ? passing : remembered;
  const { widths, hidden } = changed ?? UNCHANGED;
  return {
    widths,
    hidden,
    resize(next: Layout['widths']): void {
      const within = Object.entries(next).map(
        ([id, px]) => [id, Math.round(Math.max(NARROWEST_PX, Math.min(WIDEST_PX, px)))] as const,
      );
      save({ hidden, widths: { ...widths, ...Object.fromEntries(within) } });
    },
    toggle: (id: string) =>
      save({ widths, hidden: hidden.includes(id) ? hidden.filter((each) => each !== id) : [...hidden, id] }),
    reset: () => save(undefined),
  };
}

export const sortKeyOf = (label: string) => `sort ${label}`;

/** The order that a table was last given, unless its column has gone since. Each initial order has its own. */
export function useSort(label: string, columns: { id: string }[], initial?: Sort) {
  const [sort, setSort] = useRemembered(sortKeyOf(`${label} ${initial?.by ?? ''}`), Sort);
  return [columns.some(({ id }) => id === sort?.by) ? sort : initial, setSort] as const;
}
