import { RefreshCw, Square } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Topic } from '../../shared/contract/catalog.ts';
import type { TopicField, TopicFields } from '../../shared/contract/schemas.ts';
import { plural } from '../../shared/format.ts';
import { attempt, type Problem } from '../../shared/problem.ts';
import { describeDrift, describeEvidence } from '../../shared/wording/schema.ts';
import { readablePath } from '../../shared/store-ids.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf } from '../catalog/kinds.ts';
import { useCluster } from '../clusters/store.ts';
import { navigate, routeOf } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Loading, Pending, ProblemState, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { DriftNotice } from './DriftNotice.tsx';
import { FieldTags } from './FieldTags.tsx';
import { FieldPath, FieldType, NullRate, SubjectName } from './labels.tsx';

const entityOf = ({ cluster, topic }: TopicFields, { id, path }: TopicField) => ({
  id,
  kind: 'field',
  name: `${topic}#${path}`,
  cluster,
});

const columnsOf = (found: TopicFields): ArrayColumn<TopicField>[] => [
  {
    ...textColumn('path', 'Field', 'minmax(220px, 1.6fr)'),
    cell({ path }) {
      const drift = found.drift.find((each) => each.path === path);
      return (
        <span className="row">
          <FieldPath path={path} />
          {drift && (
            <Badge tone="warning" title={describeDrift(drift)}>
              {drift.change === 'type' ? 'type changed' : drift.change}
            </Badge>
          )}
        </span>
      );
    },
  },
  { ...textColumn('type', 'Type', 'minmax(150px, 1fr)'), cell: (field) => <FieldType {...field} /> },
  {
    id: 'nullRate',
    header: 'Null or absent',
    hint: 'Among the sampled records that have its parent',
    width: '140px',
    numeric: true,
    sortBy: ({ nullRate }) => nullRate,
    cell: ({ nullRate }) => <NullRate rate={nullRate} />,
  },
  {
    id: 'tags',
    header: 'Tags',
    width: 'minmax(170px, 1fr)',
    sortBy: ({ tags }) => tags[0] ?? null,
    cell: (field) => <FieldTags entity={entityOf(found, field)} field={field} />,
  },
  {
    ...textColumn('source', 'Source', '90px'),
    optional: true,
    cell: ({ source, subject }) => (
      <span className="muted" title={subject ?? undefined}>
        {source === 'registry' ? 'Registry' : 'Sample'}
      </span>
    ),
  },
  {
    id: 'description',
    header: 'Description',
    width: 'minmax(140px, 1.4fr)',
    optional: true,
    cell: ({ description, doc }) => (
      <span className="soft" title={description ?? doc ?? undefined}>
        {description ?? doc}
      </span>
    ),
  },
];

function NoFields({ sample }: Pick<TopicFields, 'sample'>) {
  const icon = iconOf('field');
  if (!sample)
    return (
      <EmptyState icon={icon} title="Not sampled yet">
        No subject is named after this topic. A sample of its records would tell its fields.
      </EmptyState>
    );
  if (sample.records === 0)
    return (
      <EmptyState icon={icon} title="No records to learn from">
        No subject is named after this topic, and it was empty when sampled.
      </EmptyState>
    );
  return (
    <EmptyState icon={icon} title="These records have no fields">
      The sampled values were read as: {Object.keys(sample.formats).join(', ')}. If that is wrong, set the
      format in the Messages tab and sample again.
    </EmptyState>
  );
}

export function SchemaTab({
  cluster,
  topic: { name: topic, recordsAtMost },
}: {
  cluster: string;
  topic: Topic;
}) {
  const { data: found, problem } = useQuery('fields.list', { cluster, topic });
  const connection = useCluster(cluster);
  const [filter, setFilter] = useState('');
  const [run, setRun] = useState<{ busy?: AbortController; problem?: Problem } | null>(null);

  async function takeSample() {
    const stop = new AbortController();
    setRun({ busy: stop });
    const sampling = api.stream('fields.sampling', { cluster, topic }, stop.signal);
    const reply = await attempt(() => Array.fromAsync(sampling));
    setRun({ problem: reply.ok ? undefined : reply.problem });
  }
  const mayStart = connection?.recording === false && connection.sampling !== false && recordsAtMost !== 0;
  const isDue = mayStart && found?.sample === null && found.problem === null;
  const startOnce = useEffectEvent(() => run === null && void takeSample());
  useEffect(() => {
    if (isDue) queueMicrotask(startOnce);
  }, [isDue]);

  if (!found) return <Pending problem={problem} />;
  const { fields, sample, subjects } = found;
  const failure = run?.busy ? null : (run?.problem ?? found.problem);
  const typed = filter.trim().toLowerCase();
  const rows = fields.filter(({ path, type, tags }) =>
    [readablePath(path), type, ...tags].join(' ').toLowerCase().includes(typed),
  );

  function content(found: TopicFields) {
    if (fields.length === 0 && run?.busy) return <Loading>Reading the newest records…</Loading>;
    if (fields.length === 0)
      return failure ? <ProblemState problem={failure} /> : <NoFields sample={sample} />;
    if (rows.length === 0) return <NoMatch noun="field" onClear={() => setFilter('')} />;
    return (
      <ArrayTable
        label="Fields"
        columns={columnsOf(found)}
        rows={rows}
        onOpen={(field) => navigate(routeOf(entityOf(found, field)))}
      />
    );
  }

  return (
    <>
      <Toolbar>
        <Filter label="Filter the fields" value={filter} onChange={setFilter} />
        <span className="row grow topic-subjects">
          {subjects.map((link) => (
            <span key={link.side + link.subject} className="truncate">
              <span className="muted">{link.side === 'key' ? 'Key' : 'Value'} </span>
              <SubjectName
                cluster={cluster}
                name={link.subject}
                title={`This subject: ${describeEvidence(link)}`}
              />
            </span>
          ))}
        </span>
        {sample && (
          <span className="muted sample-age">
            {plural(sample.records, 'record')} sampled <Age time={sample.takenAt} />
            {sample.cut && ', with more fields than are kept'}
          </span>
        )}
        {!connection?.recording && (
          <Button
            icon={run?.busy ? Square : RefreshCw}
            onClick={() => (run?.busy ? run.busy.abort() : void takeSample())}
          >
            {run?.busy ? 'Stop sampling' : sample ? 'Sample again' : 'Sample'}
          </Button>
        )}
      </Toolbar>
      {failure && fields.length > 0 && <ProblemNotice banner tone="warning" problem={failure} />}
      <DriftNotice found={found} />
      {content(found)}
    </>
  );
}
