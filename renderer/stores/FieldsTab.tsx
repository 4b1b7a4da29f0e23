import { KeyRound, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { DatasetField } from '../../shared/contract/stores.ts';
import { iconOf } from '../catalog/kinds.ts';
import { FieldTags } from '../schemas/FieldTags.tsx';
import { FieldType } from '../schemas/labels.tsx';
import { Badge } from '../ui/Badge.tsx';
import { textColumn, type SortableColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { DESCRIPTION_COLUMN } from './labels.tsx';
import { TickedTable } from './TickedTable.tsx';

export type FieldRow = DatasetField & Entity;

export const toFieldRows = (fields: DatasetField[], cluster: string): FieldRow[] =>
  fields.map((field) => ({ ...field, kind: 'field', cluster }));

export const fieldColumns = (header: string): SortableColumn<FieldRow>[] => [
  {
    ...textColumn('name', header, 'minmax(170px, 1.3fr)'),
    cell: ({ name, primaryKey, present }) => (
      <span className="row">
        <code className="truncate" title={name}>
          {name}
        </code>
        {primaryKey && (
          <Badge icon={KeyRound} title="Part of the primary key">
            key
          </Badge>
        )}
        {!present && (
          <Badge tone="warning" title="The store no longer has it. What people wrote is kept.">
            gone
          </Badge>
        )}
      </span>
    ),
  },
  {
    ...textColumn('type', 'Type', 'minmax(150px, 1.2fr)'),
    cell: ({ type, nullable, present }) => present && <FieldType type={type} nullable={nullable} />,
  },
  {
    id: 'tags',
    header: 'Tags',
    width: 'minmax(150px, 1fr)',
    sortable: true,
    sortBy: ({ tags }) => tags[0] ?? null,
    cell: (row) => <FieldTags entity={row} field={{ path: row.name, tags: row.tags, ownTags: row.tags }} />,
  },
  DESCRIPTION_COLUMN,
];

export function FieldsTab({ noun, rows }: { noun: 'Column' | 'Field'; rows: FieldRow[] }) {
  const [filter, setFilter] = useState('');
  const one = noun.toLowerCase();
  if (rows.length === 0) return <EmptyState icon={iconOf('field')} title={`It has no ${one}s`} />;
  const typed = filter.trim().toLowerCase();
  const shown = rows.filter(({ name, type, tags, description, comment }) =>
    [name, type, ...tags, description, comment].join(' ').toLowerCase().includes(typed),
  );
  return (
    <>
      <Toolbar>
        <Filter label={`Filter the ${one}s`} value={filter} onChange={setFilter} />
      </Toolbar>
      {shown.length > 0 ? (
        <TickedTable label={`${noun}s`} columns={fieldColumns(noun)} rows={shown} filter={filter} />
      ) : (
        <EmptyState icon={SearchX} title={`No ${one} matches`} />
      )}
    </>
  );
}
