import { useState, type ReactNode } from 'react';
import { z } from 'zod';
import { useRemembered } from './use-remembered.ts';

export const [NARROWEST_PX, WIDEST_PX] = [48, 1200];

export const Sort = z.object({ by: z.string(), descending: z.boolean() });
export type Sort = z.infer<typeof Sort>;

/** What someone changed about a table's columns, by their ids. */
const Layout = z.object({
  widths: z.record(z.string(), z.number().min(NARROWEST_PX).max(WIDEST_PX)),
  hidden: z.array(z.string()),
});
type Layout = z.infer<typeof Layout>;

const UNCHANGED: Layout = { widths: {}, hidden: [] };

interface Arrangeable {
  id: string;
  header: ReactNode;
  hint?: string;
  width: string;
}

/** A column of ticks or buttons has no name, and stays as it is. */
export const nameOf = ({ header, hint }: Arrangeable) => (typeof header === 'string' ? header : hint);

/** A table's columns vary, as with the topic, so the only one that was left ticked may be gone. Then all show. */
export function arranged<Column extends Arrangeable>(
  columns: Column[],
  { widths, hidden }: Layout,
): Column[] {
  const ticked = columns.filter(({ id }) => !hidden.includes(id));
  return (ticked.some(nameOf) ? ticked : columns).map((column) =>
    Object.hasOwn(widths, column.id) ? { ...column, width: `${widths[column.id]}px` } : column,
  );
}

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
    /** Hides the rest of `columns`. Those that the table does not have just now stay as they were. */
    show(columns: Arrangeable[], ids: string[]): void {
      const known = new Set([...hidden, ...columns.map(({ id }) => id)]);
      save({ widths, hidden: [...known].filter((id) => !ids.includes(id)) });
    },
    reset: () => save(undefined),
  };
}

export const sortKeyOf = (label: string) => `sort ${label}`;

/** The order that a table was last given, unless its column has gone since. Each initial order has its own. */
export function useSort(label: string, columns: { id: string }[], initial?: Sort) {
  const [sort, setSort] = useRemembered(sortKeyOf(`${label} ${initial?.by ?? ''}`), Sort);
  return [columns.some(({ id }) => id === sort?.by) ? sort : initial, setSort] as const;
}
