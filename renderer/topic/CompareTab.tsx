import { CircleCheck, EyeOff } from 'lucide-react';
import { useState } from 'react';
import { describeConfig } from '../../shared/wording/config.ts';
import type { Comparison } from '../../shared/contract/housekeeping.ts';
import { useQuery } from '../api/use-query.ts';
import { ClusterName } from '../clusters/labels.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Switch } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Unknown } from '../ui/values.tsx';

type Row = Comparison['rows'][number];

export function CompareTab({ topic }: { topic: string }) {
  const { data, problem } = useQuery('topics.compare', { topic });
  const [onlyDifferences, setOnlyDifferences] = useState(true);
  if (!data) return <Pending problem={problem} />;
  const sides = data.clusters.flatMap((side, at) => (side.visible ? { ...side, at } : []));
  const absent = data.clusters.filter(({ visible }) => !visible).map(({ cluster }) => cluster);
  if (sides.length < 2)
    return <EmptyState icon={EyeOff} title="No other cluster shows a topic of this name" />;
  const columns: ArrayColumn<Row>[] = [
    { ...textColumn('name', 'Name', 'minmax(240px, 1.2fr)'), cell: ({ name }) => <code>{name}</code> },
    ...sides.map(({ cluster, at }) => ({
      id: `on ${cluster}`,
      header: <ClusterName name={cluster} />,
      width: 'minmax(180px, 1fr)',
      cell: ({ name, values: { [at]: value = null }, differs }: Row) =>
        value === null ? (
          <Unknown />
        ) : (
          <span className={differs ? undefined : 'muted'}>{describeConfig(name, value)}</span>
        ),
    })),
  ];
  // What could not be read on one side may differ too.
  const rows = data.rows.filter(
    ({ differs, values }) => !onlyDifferences || differs || sides.some(({ at }) => values[at] === null),
  );
  return (
    <>
      <Toolbar>
        <span className="muted">{absent.length > 0 && `Not visible on ${absent.join(', ')}`}</span>
        <span className="grow" />
        <Switch checked={onlyDifferences} onChange={setOnlyDifferences}>
          Differences only
        </Switch>
      </Toolbar>
      {rows.length > 0 ? (
        <ArrayTable label="Comparison" columns={columns} rows={rows} />
      ) : (
        <EmptyState icon={CircleCheck} title="Its layout and its settings are the same">
          Compared on {sides.map(({ cluster }) => cluster).join(', ')}.
        </EmptyState>
      )}
    </>
  );
}
