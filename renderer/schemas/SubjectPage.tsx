import { useState } from 'react';
import type { SchemaField, SchemaVersion, Subject } from '../../shared/contract/schemas.ts';
import { describeEvidence } from '../../shared/wording/schema.ts';
import { useQuery } from '../api/use-query.ts';
import { iconOf, inWords } from '../catalog/kinds.ts';
import { Caveats } from '../clusters/Caveats.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { ClusterBadges, ClusterLink } from '../clusters/labels.tsx';
import { TagLine } from '../metadata/labels.tsx';
import { navigate, openTab } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button, CopyButton } from '../ui/Button.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending, ProblemState } from '../ui/EmptyState.tsx';
import { Segmented, Select } from '../ui/inputs.tsx';
import { Page, Properties, Property, Section, Toolbar } from '../ui/layout.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { None, Unknown } from '../ui/values.tsx';
import { FieldPath, FieldType, LinkedTopic, TypeBadge } from './labels.tsx';
import { SchemaText } from './SchemaText.tsx';
import { VersionDiff } from './VersionDiff.tsx';

const VIEWS = [
  { value: 'fields', label: 'Fields' },
  { value: 'text', label: 'Text' },
  { value: 'changes', label: 'Changes' },
];

const COLUMNS: ArrayColumn<SchemaField>[] = [
  { ...textColumn('path', 'Field', 'minmax(180px, 1.4fr)'), cell: ({ path }) => <FieldPath path={path} /> },
  { ...textColumn('type', 'Type', 'minmax(170px, 1.2fr)'), cell: (field) => <FieldType {...field} /> },
  { id: 'tags', header: 'Tags', width: 'minmax(100px, 0.7fr)', cell: ({ tags }) => <TagLine tags={tags} /> },
  {
    id: 'default',
    header: 'Default',
    width: 'minmax(80px, 0.5fr)',
    optional: true,
    cell: (field) => <code title={field.default ?? undefined}>{field.default}</code>,
  },
  { ...textColumn('doc', 'Doc', 'minmax(140px, 1.4fr)'), optional: true },
];

function VersionContent({ schema, asText }: { schema: SchemaVersion; asText: boolean }) {
  if (!asText && schema.problem) return <ProblemState problem={schema.problem} />;
  if (!asText) return <ArrayTable label="Fields" columns={COLUMNS} rows={schema.fields} />;
  const lines = schema.text
    .split('\n')
    .map((text, index) => ({ change: 'same' as const, text, from: null, to: index + 1 }));
  return (
    <div className="schema-scroll" tabIndex={0}>
      <SchemaText lines={lines} />
    </div>
  );
}

function Versions({ found, tab }: { found: Subject; tab: string | undefined }) {
  const { cluster, subject, versions, latest, compatibility, topics } = found;
  const [chosen, setChosen] = useState<{ version?: number; base?: number }>({});
  const version = versions.find((each) => each === chosen.version) ?? latest ?? undefined;
  const others = versions.filter((each) => each !== version);
  const base =
    others.find((each) => each === chosen.base) ??
    others.findLast((each) => each < (version ?? 0)) ??
    others[0];
  const views = VIEWS.filter(({ value }) => value !== 'changes' || base !== undefined);
  const view = views.find(({ value }) => value === tab)?.value ?? 'fields';
  const { data: schema, problem } = useQuery('schemas.get', { cluster, subject, version });

  function content() {
    if (view === 'changes' && base !== undefined && version !== undefined)
      return (
        <VersionDiff {...{ cluster, subject }} from={Math.min(base, version)} to={Math.max(base, version)} />
      );
    return schema ? (
      <VersionContent schema={schema} asText={view === 'text'} />
    ) : (
      <Pending problem={problem} />
    );
  }

  return (
    <div className="split">
      <div className="subject-main">
        <Toolbar>
          <Segmented label="View" options={views} value={view} onChange={openTab} />
          <span className="grow" />
          {view === 'changes' ? (
            <>
              <span className="muted">Version {version} against</span>
              <Select
                label="Compare with"
                value={String(base)}
                options={others
                  .toReversed()
                  .map((each) => ({ value: String(each), label: `Version ${each}` }))}
                onChange={(text) => setChosen({ version, base: Number(text) })}
              />
            </>
          ) : (
            schema && <CopyButton text={schema.text} label="Copy the schema" />
          )}
        </Toolbar>
        {content()}
      </div>
      <SidePanel label="About the subject">
        <Properties>
          <Property label="Compatibility">{compatibility ? inWords(compatibility) : <Unknown />}</Property>
          <Property label="Schema id">{schema?.id ?? <Unknown />}</Property>
          {schema && <Property label="References">{schema.references.join(', ') || <None />}</Property>}
        </Properties>
        <Section title="Topics">
          {topics.length === 0 && <p className="muted">No topic is known to use it.</p>}
          {topics.map((link) => (
            <div key={link.side + link.topic} className="subject-topic">
              <LinkedTopic cluster={cluster} link={link} />
              <p className="muted">
                For the {link.side}: {describeEvidence(link)}.
              </p>
            </div>
          ))}
        </Section>
        <Section title="Versions">
          <div className="versions">
            {versions.toReversed().map((each) => (
              <button
                key={each}
                type="button"
                aria-pressed={each === version}
                onClick={() => setChosen({ version: each })}
              >
                Version {each}
                {each === latest && <Badge>latest</Badge>}
              </button>
            ))}
          </div>
        </Section>
      </SidePanel>
    </div>
  );
}

const NoSubject = () => (
  <EmptyState
    icon={iconOf('subject')}
    title="This subject is not visible"
    action={<Button onClick={() => navigate({ page: 'schemas' })}>Open the schemas</Button>}
  >
    The registry did not list it at the last refresh. It was deleted, or your login may not see it.
  </EmptyState>
);

export function SubjectPage({ cluster, name, tab }: { cluster: string; name: string; tab?: string }) {
  const { data, problem } = useQuery('subjects.get', { cluster, subject: name });
  return (
    <Page
      title={name}
      icon={iconOf('subject')}
      crumbs={
        <span>
          <ClusterLink name={cluster} />
          <ClusterBadges name={cluster} />
        </span>
      }
      badges={data?.type && <TypeBadge type={data.type} />}
      actions={<Freshness cluster={cluster} />}
    >
      <Caveats cluster={cluster} parts={['schemas']} />
      {data ? (
        <Versions found={data} tab={tab} />
      ) : problem?.code === 'not-found' ? (
        <NoSubject />
      ) : (
        <Pending problem={problem} />
      )}
    </Page>
  );
}
