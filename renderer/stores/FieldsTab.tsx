import { CornerDownRight, KeyRound } from 'lucide-react';
import { useState } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { Held } from '../../shared/contract/sensitivity.ts';
import type { DatasetField } from '../../shared/contract/stores.ts';
import { iconOf } from '../catalog/kinds.ts';
import { FieldTags } from '../schemas/FieldTags.tsx';
import { FieldType } from '../schemas/labels.tsx';
import { Badge } from '../ui/Badge.tsx';
import { textColumn, type SortableColumn } from '../ui/columns.tsx';
import { EmptyState, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { DESCRIPTION_COLUMN } from './labels.tsx';
import { TickedTable } from './TickedTable.tsx';

export type FieldRow = DatasetField & Entity & { inherited: Held[] };

export const toFieldRows = (fields: DatasetField[], cluster: string, held: Held[]): FieldRow[] => {
  const inherited = Map.groupBy(
    held.filter(({ own }) => own.length === 0),
    ({ entity }) => entity.id,
  );
  return fields.map((field) => ({
    ...field,
    kind: 'field',
    cluster,
    inherited: inherited.get(field.id) ?? [],
  }));
};

const Inherited = ({ held: { tag, certain } }: { held: Held }) => (
  <Badge
    icon={CornerDownRight}
    title={`${certain ? 'Inherited' : 'Possibly inherited'} along the lineage. Sensitivity shows the path.`}
  >
    {certain ? tag : `possibly ${tag}`}
  </Badge>
);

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
    sortBy: ({ tags, inherited }) => tags[0] ?? inherited[0]?.tag ?? null,
    cell: (row) => (
      <span className="row tight">
        {row.inherited.map((held) => (
          <Inherited key={held.tag} held={held} />
        ))}
        <FieldTags entity={row} field={{ path: row.name, tags: row.tags, ownTags: row.tags }} />
      </span>
    ),
  },
  DESCRIPTION_COLUMN,
];

export function FieldsTab({ noun, rows }: { noun: 'Column' | 'Field'; rows: FieldRow[] }) {
  const [filter, setFilter] = useState('');
  const one = noun.toLowerCase();
  if (rows.length === 0) return <EmptyState icon={iconOf('field')} title={`It has no ${one}s`} />;
  const typed = filter.trim().toLowerCase();
  const shown = rows.filter(({ name, type, tags, inherited, description, comment }) =>
    [name, type, ...tags, ...inherited.map(({ tag }) => tag), description, comment]
      .join(' ')
      .toLowerCase()
      .includes(typed),
  );
  return (
    <>
      <Toolbar>
        <Filter label={`Filter the ${one}s`} value={filter} onChange={setFilter} />
      </Toolbar>
      {shown.length > 0 ? (
        <TickedTable label={`${noun}s`} columns={fieldColumns(noun)} rows={shown} filter={filter} />
      ) : (
        <NoMatch noun={one} onClear={() => setFilter('')} />
      )}
    </>
  );
}
