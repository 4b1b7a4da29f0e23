import type { Found } from '../../shared/contract/catalog.ts';
import { fieldName } from '../../shared/metadata/field-paths.ts';
import { plural } from '../../shared/format.ts';
import { describeDrift, formatShare } from '../../shared/wording/schema.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf } from '../catalog/kinds.ts';
import { TagLine, TagList } from '../metadata/labels.tsx';
import { navigate, routeOf, type Route } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age, Figure } from '../ui/values.tsx';
import { FieldPath, FieldType, SubjectName } from './labels.tsx';

type Namesake = Found & Required<Pick<Found, 'field'>>;

const MAX_NAMESAKES = 200;

const COLUMNS: ArrayColumn<Namesake>[] = [
  { id: 'topic', header: 'Topic', width: 'minmax(160px, 1fr)', cell: ({ field }) => field.topic },
  {
    id: 'path',
    header: 'Field',
    width: 'minmax(180px, 1.2fr)',
    cell: ({ field }) => <FieldPath path={field.path} />,
  },
  {
    id: 'type',
    header: 'Type',
    width: 'minmax(90px, 0.6fr)',
    cell: ({ field }) => <FieldType type={field.type} nullable={null} />,
  },
  {
    id: 'tags',
    header: 'Tags',
    width: 'minmax(90px, 0.6fr)',
    cell: ({ tags, field }) => <TagLine tags={[...new Set([...field.schemaTags, ...tags])]} />,
  },
];

function Namesakes({ entity: { cluster, id }, name }: { entity: Found; name: string }) {
  const query = `kind:field "${name.replaceAll('"', '""')}"`;
  const { data, problem } = useQuery('catalog.search', { cluster, query, limit: MAX_NAMESAKES });
  if (!data) return <Pending problem={problem} />;
  const rows = data.filter(
    (each): each is Namesake =>
      each.id !== id &&
      each.field !== undefined &&
      fieldName(each.field.path).toLowerCase() === name.toLowerCase(),
  );
  const more = data.length === MAX_NAMESAKES && <span className="muted">There may be more</span>;
  return (
    <Section title={`Other fields named ${name}`} aside={more}>
      {rows.length === 0 ? (
        <p className="muted">None in the schemas and samples read so far.</p>
      ) : (
        <Card>
          <ArrayTable
            label="Other fields"
            columns={COLUMNS}
            rows={rows}
            maxRows={12}
            onOpen={(row) => navigate(routeOf(row))}
          />
        </Card>
      )}
    </Section>
  );
}

export function FieldOverview({ entity, topic }: { entity: Found; topic: string }) {
  const { cluster, id } = entity;
  const { data: found, problem } = useQuery('fields.list', { cluster, topic });
  if (!found) return <Pending problem={problem} />;
  const ofTopic: Route = { page: 'topic', cluster, name: topic, tab: 'schema' };
  const field = found.fields.find((each) => each.id === id);
  if (!field) {
    const isRead = found.sample !== null || found.fields.length > 0;
    return (
      <EmptyState
        icon={iconOf('field')}
        title={isRead ? entity.name : 'Its topic has not been sampled'}
        action={<Button onClick={() => navigate(ofTopic)}>Open its topic</Button>}
      >
        {isRead
          ? 'No schema or sample of its topic has this field.'
          : 'The topic’s Schema tab takes a sample, which tells of this field.'}{' '}
        What people wrote about it is kept.
      </EmptyState>
    );
  }
  const { path, type, nullable, nullRate, source, subject, doc, schemaTags } = field;
  const { sample } = found;
  const drift = found.drift.find((each) => each.path === path);
  const sampled = sample && (
    <>
      {plural(sample.records, 'record')}, <Age time={sample.takenAt} />
    </>
  );
  return (
    <Scroll>
      {drift && <Notice tone="warning" title={`This field ${describeDrift(drift)}.`} />}
      <Stats>
        <Stat label="Type" note={nullable === null ? 'As sampled' : nullable ? 'Optional' : 'Required'}>
          {type}
        </Stat>
        <Stat label="Null or absent" note={sampled}>
          <Figure value={nullRate} format={formatShare} />
        </Stat>
        <Stat
          label="Known from"
          note={
            subject ? <SubjectName cluster={cluster} name={subject} /> : <Link to={ofTopic}>{topic}</Link>
          }
        >
          {source === 'registry' ? 'Registry' : 'Sample'}
        </Stat>
      </Stats>
      {(doc || schemaTags.length > 0) && (
        <Section title="What its schema says">
          {doc && <p className="soft">{doc}</p>}
          <TagList tags={schemaTags} />
        </Section>
      )}
      <Namesakes entity={entity} name={fieldName(path)} />
      <div>
        <Button onClick={() => navigate(ofTopic)}>Open its topic</Button>
      </div>
    </Scroll>
  );
}
