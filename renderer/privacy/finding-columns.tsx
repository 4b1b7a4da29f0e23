import type { PiiFinding } from '../../shared/contract/pii.ts';
import { KIND_LABELS } from '../../shared/metadata/pii.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { TagLine } from '../metadata/labels.tsx';
import type { Route } from '../shell/navigation.ts';
import { Badge } from '../ui/Badge.tsx';
import { textColumn, type SortableColumn } from '../ui/columns.tsx';
import { Unknown } from '../ui/values.tsx';

export const fieldRoute = ({ cluster, id }: PiiFinding): Route => ({ page: 'entity', cluster, id });
export const recordsRoute = ({ cluster, topic }: PiiFinding): Route => ({
  page: 'topic',
  cluster,
  name: topic,
  tab: 'messages',
});

export function Confidence({ value }: { value: number | null }) {
  if (value === null) return <Unknown why="No scan stands behind it now." />;
  return (
    <span className="confidence" data-low={value < 0.7 || undefined}>
      <span aria-hidden>
        <span style={{ width: `${value * 100}%` }} />
      </span>
      {value.toFixed(2)}
    </span>
  );
}

export const FINDING_COLUMNS: SortableColumn<PiiFinding>[] = [
  textColumn('topic', 'Topic', 'minmax(140px, 2fr)'),
  {
    ...textColumn('field', 'Field', 'minmax(180px, 3fr)'),
    cell: ({ field, conflict }) => (
      <>
        {conflict && <Badge tone="warning">Disputed</Badge>}{' '}
        <span className="mono">{readablePath(field)}</span>
      </>
    ),
  },
  {
    id: 'kind',
    header: 'Kind',
    width: '118px',
    sortable: true,
    sortBy: ({ kind }) => KIND_LABELS[kind],
    cell: ({ kind }) => KIND_LABELS[kind],
  },
  {
    id: 'confidence',
    header: 'Confidence',
    hint: 'A score from 0 to 1, not a probability',
    width: '106px',
    numeric: true,
    sortable: true,
    sortBy: ({ confidence }) => confidence,
    cell: ({ confidence }) => <Confidence value={confidence} />,
  },
  {
    id: 'tags',
    header: 'Tags',
    width: 'minmax(100px, 1fr)',
    optional: true,
    cell: ({ tags }) => <TagLine tags={tags} />,
  },
  {
    id: 'reason',
    header: 'Reason',
    width: 'minmax(320px, 4fr)',
    optional: true,
    cell: ({ reason }) => <span className="soft">{reason}</span>,
  },
];
