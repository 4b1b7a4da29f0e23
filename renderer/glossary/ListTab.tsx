import { Pencil, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Query } from '../api/use-query.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { actionsColumn } from '../ui/columns.tsx';
import { Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';

export interface Listed<Row> {
  cluster: string;
  query: Query<Row[]>;
  /** The name that the filter starts with. */
  item?: string;
}

interface ListTabProps<Row> extends Omit<Listed<Row>, 'cluster'> {
  noun: 'term' | 'tag' | 'rule';
  label: string;
  columns: ArrayColumn<Row>[];
  /** What the filter looks in. */
  textsOf: (row: Row) => (string | null | undefined)[];
  /** Shown when there is none at all, given the button that adds one. */
  empty?: (add: ReactNode) => ReactNode;
  notices?: ReactNode;
  footnote: string;
  /** With no row, for a new one. */
  onEdit: (row?: Row) => void;
  onOpen?: (row: Row) => void;
  onDelete: (row: Row) => void;
  canDelete?: (row: Row) => boolean;
}

/** What the tabs for terms, tags and rules share. */
export function ListTab<Row extends { name: string }>(props: ListTabProps<Row>) {
  const { noun, label, query, columns, textsOf, empty, onEdit, onOpen = onEdit, onDelete, canDelete } = props;
  const [filter, setFilter] = useState(props.item ?? '');
  if (!query.data) return <Pending problem={query.problem} />;
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => onEdit()}>
      New {noun}
    </Button>
  );
  if (query.data.length === 0 && empty) return empty(add);
  const words = filter.toLowerCase().split(/\s+/);
  const rows = query.data.filter((row) => {
    const text = [row.name, ...textsOf(row)].join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const actions = actionsColumn<Row>(72, (row) => (
    <>
      <IconButton small icon={Pencil} label={`Edit ${row.name}`} onClick={() => onEdit(row)} />
      <IconButton
        small
        icon={Trash2}
        label={`Delete ${row.name}`}
        onClick={() => onDelete(row)}
        disabled={canDelete?.(row) === false}
      />
    </>
  ));
  return (
    <>
      <Toolbar>
        <Filter label={`Filter the ${noun}s`} value={filter} onChange={setFilter} />
        <span className="grow" />
        {add}
      </Toolbar>
      {props.notices}
      {rows.length > 0 ? (
        <ArrayTable label={label} columns={[...columns, actions]} rows={rows} onOpen={onOpen} />
      ) : (
        <NoMatch noun={noun} onClear={() => setFilter('')} />
      )}
      <p className="footnote">{props.footnote}</p>
    </>
  );
}
