import { CircleHelp } from 'lucide-react';
import type { StoreReader } from '../../shared/contract/stores.ts';
import { describeReach, describeRight, describeRole } from '../../shared/wording/store.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';

function wordsColumn(
  header: string,
  width: string,
  words: (reader: StoreReader) => string,
): ArrayColumn<StoreReader> {
  return {
    id: header,
    header,
    width,
    sortBy: words,
    cell: (reader) => (
      <span className={reader.lacks ? 'muted' : undefined} title={words(reader)}>
        {words(reader)}
      </span>
    ),
  };
}

const COLUMNS: ArrayColumn<StoreReader>[] = [
  wordsColumn('Role', 'minmax(150px, 1fr)', describeRole),
  {
    id: 'kind',
    header: 'Kind',
    width: '100px',
    sortBy: ({ canLogin }) => Number(!canLogin),
    cell: ({ role, canLogin }) =>
      role === 'public' ? (
        <Badge tone="warning">everyone</Badge>
      ) : (
        <span className="soft">{canLogin ? 'Login' : 'Group'}</span>
      ),
  },
  wordsColumn('Right', 'minmax(200px, 1.5fr)', describeRight),
  wordsColumn('May read', 'minmax(200px, 1.8fr)', describeReach),
];

export function ReadersTab({ readers }: { readers: StoreReader[] | null }) {
  if (!readers)
    return (
      <EmptyState icon={CircleHelp} title="Who may read it is unknown">
        Headwater does not read the roles of Elasticsearch or OpenSearch. Look in the server’s security
        settings.
      </EmptyState>
    );
  return (
    <>
      <ArrayTable label="Who may read" columns={COLUMNS} rows={readers} />
      <p className="footnote">
        A role may also see this data through a view, a function or replication. pg_hba.conf may keep a role
        from connecting.
      </p>
    </>
  );
}
