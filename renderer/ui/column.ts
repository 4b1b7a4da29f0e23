import type { ReactNode } from 'react';

export interface Column<Row> {
  id: string;
  header: ReactNode;
  /** A grid track, such as `80px` or `minmax(200px, 2fr)`. */
  width: string;
  cell: (row: Row, index: number) => ReactNode;
  /** Right-aligned tabular figures, which sort largest first. */
  numeric?: boolean;
  sortable?: boolean;
  hint?: string;
  /** Left out of a table that is too narrow for it, the rightmost first. */
  optional?: boolean;
}
