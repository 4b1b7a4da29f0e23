import { BookA, Link2, Pencil, Plus, Trash2, Unlink } from 'lucide-react';
import type { Entity } from '../../shared/contract/common.ts';
import type { Term } from '../../shared/contract/glossary.ts';
import type { Output } from '../../shared/contract/index.ts';
import { namedId } from '../../shared/ids.ts';
import { nounInStore } from '../../shared/store-ids.ts';
import { useQuery } from '../api/use-query.ts';
import { labelOf } from '../catalog/kinds.ts';
import { EntityLink } from '../catalog/links.tsx';
import { EntityFrame } from '../entity/EntityFrame.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { Conflict } from '../metadata/Conflict.tsx';
import { navigate, routeOf } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { actionsColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Properties, Property, Scroll, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Popover } from '../ui/Popover.tsx';
import { None } from '../ui/values.tsx';
import { confirmDeletion } from './DeleteDialog.tsx';
import './glossary.css';
import { LinkPicker, setLink } from './LinkPicker.tsx';
import { describeTermDeletion, editTerm } from './TermDialog.tsx';

const MAX_CHOICES = 30;
const UNLINKABLE = ['term', 'tag', 'rule', 'policy'];

const kindOf = ({ id, kind }: Entity) => labelOf(nounInStore(id) ?? kind);

function Linked({ term, linked }: { term: Term; linked: Entity[] }) {
  function useChoices(query: string) {
    const input = query ? { cluster: term.cluster, query, limit: MAX_CHOICES } : null;
    const { data = [] } = useQuery('catalog.search', input, { keepPrevious: true });
    return data.filter(({ kind }) => !UNLINKABLE.includes(kind));
  }
  const columns: ArrayColumn<Entity>[] = [
    {
      id: 'name',
      header: 'Name',
      width: 'minmax(200px, 1fr)',
      sortBy: ({ name }) => name,
      cell: (entity) => <EntityLink entity={entity} withIcon />,
    },
    { id: 'kind', header: 'Kind', width: '100px', sortBy: kindOf, cell: kindOf },
    actionsColumn(44, (entity) => (
      <IconButton
        small
        icon={Unlink}
        label={`Unlink ${entity.name}`}
        onClick={() => void setLink(term.name, entity, false)}
      />
    )),
  ];
  const picker = (
    <Popover
      label="Link"
      trigger={
        <Button small icon={Link2}>
          Link…
        </Button>
      }
    >
      <LinkPicker
        label="Topic, field, table or column"
        useChoices={useChoices}
        linkedIds={linked.map(({ id }) => id)}
        whenNone={(typed) => (typed ? 'Nothing matches.' : 'Type to search the catalog.')}
        onPick={(entity, isLinked) => setLink(term.name, entity, isLinked)}
      />
    </Popover>
  );
  return (
    <Section title="Linked to" aside={picker}>
      <Card>
        {linked.length > 0 ? (
          <ArrayTable
            label="Linked to"
            columns={columns}
            rows={linked}
            maxRows={14}
            onOpen={(entity) => navigate(routeOf(entity))}
          />
        ) : (
          <EmptyState icon={Link2} title="Nothing is linked yet">
            Link the topics, fields, tables and columns that hold it.
          </EmptyState>
        )}
      </Card>
    </Section>
  );
}

function About({ term, children, linked }: Output<'terms.get'>) {
  const { cluster, name, description, synonyms, steward, parent } = term;
  const { data: fields = [] } = useQuery('metadata.fields', { cluster, entity: term.id });
  const edit = () =>
    editTerm({
      cluster,
      term,
      onSaved: (saved) =>
        saved !== name && navigate({ page: 'term', cluster, name: saved }, { replace: true }),
    });
  const onDeleted = () => navigate({ page: 'glossary', cluster }, { replace: true });
  const actions = (
    <>
      <Button small icon={Pencil} onClick={edit}>
        Edit
      </Button>
      <IconButton
        small
        icon={Trash2}
        label="Delete the term"
        onClick={() =>
          confirmDeletion({ cluster, noun: 'term', name, effect: describeTermDeletion(term), onDeleted })
        }
      />
    </>
  );
  const addChild = (
    <Button small icon={Plus} onClick={() => editTerm({ cluster, parent: name })}>
      New term
    </Button>
  );
  return (
    <Scroll>
      <div className="term-page">
        {term.inCycle && (
          <Notice tone="warning" title="Its parent leads back to it.">
            Two people may have moved terms at once. Give it another parent.
          </Notice>
        )}
        {fields.map((state) => state.conflict && <Conflict key={state.field} entity={term} state={state} />)}
        <Section title="Definition" aside={actions}>
          <p className={description ? 'term-definition' : 'muted'}>
            {description ?? 'It has no definition yet.'}
          </p>
          <Properties>
            <Property label="Synonyms">{synonyms.join(', ') || <None />}</Property>
            <Property label="Steward">{steward ?? <None />}</Property>
            <Property label="Parent">
              {parent ? <Link to={{ page: 'term', cluster, name: parent }}>{parent}</Link> : <None />}
            </Property>
          </Properties>
        </Section>
        <Linked term={term} linked={linked} />
        <Section title="Terms under it" aside={addChild}>
          {children.length === 0 ? (
            <p className="muted">None.</p>
          ) : (
            <Card>
              <ul className="card-list">
                {children.map((child) => (
                  <li key={child.id}>
                    <EntityLink entity={child} withIcon />
                    <span className="grow soft truncate">{child.description}</span>
                  </li>
                ))}
              </ul>
            </Card>
          )}
        </Section>
      </div>
    </Scroll>
  );
}

function Overview({ cluster, name }: { cluster: string; name: string }) {
  const { data, problem } = useQuery('terms.get', { cluster, name });
  if (data) return <About {...data} />;
  if (problem?.code !== 'not-found') return <Pending problem={problem} />;
  const toGlossary = (
    <Button onClick={() => navigate({ page: 'glossary', cluster })}>Open the glossary</Button>
  );
  return (
    <NoEdits cluster={cluster}>
      <EmptyState icon={BookA} title="This term is not in the glossary" action={toGlossary}>
        It may have been deleted or renamed. Its history says what it was.
      </EmptyState>
    </NoEdits>
  );
}

export function TermPage({ cluster, name, tab }: { cluster: string; name: string; tab?: string }) {
  const { data, problem } = useQuery('entities.get', { cluster, entity: namedId('term', name) });
  return (
    <EntityFrame
      cluster={cluster}
      kind="term"
      name={name}
      tab={tab}
      problem={problem}
      entity={data}
      tabs={() => [
        { id: 'overview', label: 'Overview', content: <Overview cluster={cluster} name={name} /> },
      ]}
    />
  );
}
