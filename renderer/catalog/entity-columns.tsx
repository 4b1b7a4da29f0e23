import { GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Entity, Metadata } from '../../shared/contract/common.ts';
import { useClusters } from '../clusters/store.ts';
import { NoValue } from '../metadata/absence.tsx';
import { Sensitivity, TagLine } from '../metadata/labels.tsx';
import { Badge } from '../ui/Badge.tsx';
import type { Column } from '../ui/column.ts';
import type { SortableColumn } from '../ui/columns.tsx';
import { None } from '../ui/values.tsx';
import { EntityLink } from './links.tsx';
import { filterTerm, openList } from './list-store.ts';

export const nameColumn = <Row extends Entity & Metadata>(
  header: string,
  badges?: (row: Row) => ReactNode,
): SortableColumn<Row> => ({
  id: 'name',
  header,
  width: 'minmax(200px, 2.4fr)',
  sortable: true,
  sortBy: ({ name }) => name,
  cell: (row) => (
    <span className="row name-cell">
      <EntityLink entity={row} />
      {badges?.(row)}
      {row.conflicts.length > 0 && (
        <Badge tone="warning" icon={GitMerge} title={`Edits disagree on: ${row.conflicts.join(', ')}`}>
          conflict
        </Badge>
      )}
    </span>
  ),
});

export const OWNER_COLUMN: SortableColumn<Entity & Metadata> = {
  id: 'owner',
  header: 'Owner',
  width: 'minmax(110px, 1.1fr)',
  sortable: true,
  sortBy: ({ owner }) => owner,
  cell: ({ cluster, kind, owner }) =>
    owner === null ? (
      <NoValue cluster={cluster}>
        <None />
      </NoValue>
    ) : (
      <span className="row soft">
        <button
          type="button"
          className="link truncate"
          tabIndex={-1}
          title={`Show the ${kind}s of ${owner}`}
          onClick={(event) => {
            event.stopPropagation();
            openList(
              kind === 'group' ? 'groups' : 'topics',
              filterTerm('owner', owner),
              useClusters.getState().scope,
            );
          }}
        >
          {owner}
        </button>
      </span>
    ),
};

export const TAGS_COLUMN: Column<Metadata> = {
  id: 'tags',
  header: 'Tags',
  width: 'minmax(130px, 2.1fr)',
  cell: ({ tags, sensitivity }) => (
    <TagLine tags={tags}>{sensitivity && <Sensitivity value={sensitivity} />}</TagLine>
  ),
};
