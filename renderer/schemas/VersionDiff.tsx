import { ArrowRight } from 'lucide-react';
import type { FieldChange } from '../../shared/contract/schemas.ts';
import { CHANGE_LABELS } from '../../shared/wording/schema.ts';
import { useQuery } from '../api/use-query.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { FieldPath } from './labels.tsx';
import { SchemaText } from './SchemaText.tsx';

const Side = ({ text }: { text: string | null }) =>
  text === null ? (
    <span className="muted">none</span>
  ) : (
    <code className="truncate" title={text}>
      {text}
    </code>
  );

const COLUMNS: ArrayColumn<FieldChange>[] = [
  {
    id: 'change',
    header: 'Change',
    width: '110px',
    cell: ({ change }) => (
      <Badge tone={change === 'added' ? 'ok' : change === 'removed' ? 'danger' : 'warning'}>
        {CHANGE_LABELS[change]}
      </Badge>
    ),
  },
  { id: 'path', header: 'Field', width: 'minmax(180px, 1fr)', cell: ({ path }) => <FieldPath path={path} /> },
  {
    id: 'detail',
    header: 'Detail',
    width: 'minmax(220px, 1.4fr)',
    cell: ({ change, before, after }) => (
      <span className="row field-change">
        {change !== 'added' && <Side text={before} />}
        {change !== 'added' && change !== 'removed' && <ArrowRight aria-label="became" />}
        {change !== 'removed' && <Side text={after} />}
      </span>
    ),
  },
];

export function VersionDiff(versions: { cluster: string; subject: string; from: number; to: number }) {
  const { data, problem } = useQuery('schemas.diff', versions);
  if (!data) return <Pending problem={problem} />;
  const { fields, lines } = data;
  const count = (wanted: string) => lines.filter(({ change }) => change === wanted).length;
  const tally = (
    <span className="row figure">
      <span className="toned" data-tone="ok">
        +{count('added')}
      </span>
      <span className="toned" data-tone="danger">
        −{count('removed')}
      </span>
    </span>
  );
  return (
    <Scroll>
      <Section title="By field">
        {fields?.length ? (
          <Card>
            <ArrayTable label="Changed fields" columns={COLUMNS} rows={fields} maxRows={12} />
          </Card>
        ) : (
          <p className="muted">
            {fields
              ? 'No field’s type, nullability, default or tags differ.'
              : 'One of the two cannot be parsed.'}
          </p>
        )}
      </Section>
      <Section title="As text" aside={tally}>
        <Card>
          <SchemaText key={`${data.from} ${data.to}`} lines={lines} isDiff />
        </Card>
      </Section>
    </Scroll>
  );
}
