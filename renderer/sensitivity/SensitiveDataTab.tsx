import { useState } from 'react';
import { isGuess, type SensitiveDataset } from '../../shared/contract/sensitivity.ts';
import { plural } from '../../shared/format.ts';
import { nameOf } from '../../shared/wording/sensitivity.ts';
import { useQuery } from '../api/use-query.ts';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { TagLine } from '../metadata/labels.tsx';
import { useMineColumn } from '../personal/labels.tsx';
import { useMineFirst } from '../personal/store.ts';
import { navigate, routeOf } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { textColumn } from '../ui/columns.tsx';
import { Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Select, Switch } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { NothingTagged } from './LeaksTab.tsx';
import { PlaceLink, PossibleBadge } from './Trail.tsx';

const ORIGINS = { own: 'Tagged here', inherited: 'Inherited', both: 'Tagged and inherited' };
const certainTags = ({ tags, possibleTags }: SensitiveDataset) =>
  tags.filter((tag) => !possibleTags.includes(tag));

const COLUMNS: ArrayColumn<SensitiveDataset>[] = [
  {
    id: 'name',
    header: 'Dataset',
    width: 'minmax(220px, 2fr)',
    sortBy: ({ id }) => nameOf(id),
    cell: (row) => <PlaceLink entity={row} />,
  },
  {
    id: 'tags',
    header: 'Tags',
    width: 'minmax(150px, 1fr)',
    sortBy: ({ tags }) => tags.join(),
    cell: (row) => (
      <TagLine tags={isGuess(row) ? row.tags : certainTags(row)}>{isGuess(row) && <PossibleBadge />}</TagLine>
    ),
  },
  {
    id: 'fields',
    header: 'Fields',
    width: 'minmax(180px, 3fr)',
    sortBy: ({ fields }) => fields.length,
    cell: ({ fields }) =>
      fields.length > 0 ? (
        <span className="mono truncate" title={fields.join('\n')}>
          {fields.join(', ')}
        </span>
      ) : (
        <span className="muted">No field is named</span>
      ),
  },
  {
    id: 'origin',
    header: 'How',
    width: '160px',
    sortBy: ({ origin }) => origin,
    cell: ({ origin }) => ORIGINS[origin],
  },
  textColumn('owner', 'Owner', 'minmax(100px, 1fr)'),
  {
    id: 'leaks',
    header: 'Open leaks',
    width: '104px',
    numeric: true,
    sortBy: ({ leaks }) => leaks,
    cell: ({ leaks }) =>
      leaks > 0 && (
        <Badge tone="warning" title="Certain or permitted">
          {leaks}
        </Badge>
      ),
  },
];

export function SensitiveDataTab({ cluster }: { cluster: string | undefined }) {
  const { data, problem } = useQuery('sensitivity.list', { cluster });
  const rows = useMineFirst(data);
  const mine = useMineColumn();
  const hasSeveral = useHasSeveralClusters() && cluster === undefined;
  const [filter, setFilter] = useState('');
  const [tag, setTag] = useState('');
  const [withPossible, setWithPossible] = useState(true);
  if (!rows) return <Pending problem={problem} />;
  if (rows.length === 0) return <NothingTagged cluster={cluster} />;
  const words = filter.toLowerCase().split(/\s+/);
  const shown = rows.filter((row) => {
    const tags = withPossible ? row.tags : certainTags(row);
    const all = [nameOf(row.id), row.owner, ...row.fields].join(' ').toLowerCase();
    return (tag ? tags.includes(tag) : tags.length > 0) && words.every((word) => all.includes(word));
  });
  const tags = [...new Set(rows.flatMap((row) => row.tags))].sort();
  return (
    <>
      <Toolbar>
        <Filter label="Filter by dataset, field or owner" value={filter} onChange={setFilter} />
        <Select
          label="Tag"
          value={tag}
          onChange={setTag}
          options={[{ value: '', label: 'All tags' }, ...tags.map((value) => ({ value, label: value }))]}
        />
        <Switch checked={withPossible} onChange={setWithPossible}>
          Possible ({rows.filter(isGuess).length})
        </Switch>
        <span className="grow" />
        <span className="muted">{plural(shown.length, 'dataset')}</span>
      </Toolbar>
      {shown.length > 0 ? (
        <ArrayTable
          label="Sensitive datasets"
          rows={shown}
          columns={[...mine, ...COLUMNS, ...(hasSeveral ? [CLUSTER_COLUMN] : [])]}
          onOpen={(row) => navigate(routeOf(row, 'sensitivity'))}
        />
      ) : (
        <NoMatch
          noun="dataset"
          onClear={() => {
            setFilter('');
            setTag('');
            setWithPossible(true);
          }}
        />
      )}
    </>
  );
}
