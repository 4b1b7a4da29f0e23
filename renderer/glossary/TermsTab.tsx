import { BookA, CornerDownRight } from 'lucide-react';
import type { Term } from '../../shared/contract/glossary.ts';
import type { Query } from '../api/use-query.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { navigate, routeOf } from '../shell/navigation.ts';
import type { ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { confirmDeletion } from './DeleteDialog.tsx';
import { ListTab } from './ListTab.tsx';
import { describeTermDeletion, editTerm } from './TermDialog.tsx';

const MAX_INDENT = 5;

const COLUMNS: ArrayColumn<Term>[] = [
  {
    id: 'name',
    header: 'Term',
    width: 'minmax(180px, 1.2fr)',
    cell: ({ name, ancestors, inCycle }) => (
      <span
        className="row tight term-name"
        title={[...ancestors, name].join(' › ')}
        style={{ paddingLeft: Math.min(Math.max(ancestors.length - 1, 0), MAX_INDENT) * 18 }}
      >
        {ancestors.length > 0 && <CornerDownRight />}
        <span className="truncate">{name}</span>
        {inCycle && (
          <Badge tone="warning" title="Its parent leads back to it. Give it another.">
            Circular
          </Badge>
        )}
      </span>
    ),
  },
  { ...textColumn('description', 'Definition', 'minmax(200px, 3fr)'), sortBy: undefined },
  {
    id: 'synonyms',
    header: 'Synonyms',
    width: 'minmax(120px, 1.2fr)',
    optional: true,
    cell: ({ synonyms }) => <span className="soft">{synonyms.join(', ')}</span>,
  },
  { ...textColumn('steward', 'Steward', 'minmax(100px, 0.8fr)'), sortBy: undefined },
  { ...figureColumn('links', 'Links', 64), sortBy: undefined },
];

export const TermsTab = ({ cluster, query }: { cluster: string; query: Query<Term[]> }) => (
  <ListTab
    noun="term"
    label="Terms"
    query={query}
    columns={COLUMNS}
    textsOf={({ description, synonyms, steward }) => [description, steward, ...synonyms]}
    empty={(add) => (
      <NoEdits cluster={cluster}>
        <EmptyState icon={BookA} title="No terms yet" action={add}>
          Define the words of your business once, such as Customer or Net revenue, and link them to the
          topics, fields and columns that hold them.
        </EmptyState>
      </NoEdits>
    )}
    footnote="Searching for a term or one of its synonyms also finds what is linked to it."
    onOpen={(term) => navigate(routeOf(term))}
    onEdit={(term) => editTerm({ cluster, term })}
    onDelete={(term) =>
      confirmDeletion({ cluster, noun: 'term', name: term.name, effect: describeTermDeletion(term) })
    }
  />
);
