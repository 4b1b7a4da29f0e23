import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import type { AclFormat, LeastPrivilege, Workload } from '../../shared/contract/access.ts';
import { useQuery } from '../api/use-query.ts';
import { openChange } from '../changes/ChangeDialog.tsx';
import { listIn } from '../changes/typed.ts';
import { Button, CopyButton } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Segmented, Switch } from '../ui/inputs.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';
import { RuleTable } from './CheckTab.tsx';

type Role = Workload['role'] | 'app';
type Entry = 'reads' | 'writes' | 'groups' | 'transactionalIds' | 'name';

/** The entries of each role's form, with their labels. */
const ROLES: Record<Role, { label: string; entries: Partial<Record<Entry, string>>; transacts?: boolean }> = {
  app: { label: 'An application of the catalog', entries: {} },
  producer: {
    label: 'A producer',
    entries: { writes: 'Writes', transactionalIds: 'Transactional id, if any' },
  },
  consumer: { label: 'A consumer', entries: { reads: 'Reads', groups: 'Group' } },
  streams: {
    label: 'A Streams application',
    entries: { name: 'application.id', reads: 'Reads', writes: 'Writes' },
    transacts: true,
  },
  'source-connector': {
    label: 'A source connector',
    entries: { name: 'Connector', writes: 'Writes', groups: 'Workers’ group' },
    transacts: true,
  },
  'sink-connector': {
    label: 'A sink connector',
    entries: { name: 'Connector', reads: 'Reads', writes: 'Dead letters, if any' },
  },
  'connect-worker': {
    label: 'A Connect worker',
    entries: { groups: 'Workers’ group', writes: 'Internal topics' },
    transacts: true,
  },
};

const FORMATS = [
  { value: 'kafka-acls', label: 'kafka-acls' },
  { value: 'strimzi', label: 'Strimzi' },
  { value: 'terraform', label: 'Terraform' },
] as const;

function Result({ cluster, acls, notes }: LeastPrivilege & { cluster: string }) {
  const [format, setFormat] = useState<AclFormat>('kafka-acls');
  const { data: text, problem } = useQuery('access.export', { acls, format }, { keepPrevious: true });
  return (
    <>
      <Section
        title="The least that it needs"
        aside={
          <Button
            small
            variant="primary"
            onClick={() => openChange('Create ACLs', cluster, { kind: 'acls', create: acls })}
          >
            Apply…
          </Button>
        }
      >
        <RuleTable label="Generated ACLs" cluster={cluster} acls={acls} />
        {notes.length > 0 && <p className="muted">{notes.join(' ')}</p>}
      </Section>
      <Section
        title="Export"
        aside={
          <>
            <Segmented label="Format" options={FORMATS} value={format} onChange={setFormat} />
            {text && <CopyButton text={text} label="Copy the export" />}
          </>
        }
      >
        {problem && <ProblemNotice problem={problem} />}
        {text && (
          <Card>
            <pre
              className="card-body mono access-export"
              tabIndex={0}
              role="region"
              aria-label="Exported text"
            >
              {text}
            </pre>
          </Card>
        )}
      </Section>
    </>
  );
}

export function GenerateTab({ cluster, app: wanted }: { cluster: string; app: string | undefined }) {
  const apps = useQuery('apps.list', { cluster }).data ?? [];
  const [form, bind] = useForm({
    role: 'app' as Role,
    app: wanted ?? '',
    principal: '',
    reads: '',
    writes: '',
    groups: '',
    transactionalIds: '',
    name: '',
  });
  const [exactlyOnce, setExactlyOnce] = useState(false);
  const { role, app } = form;
  const { entries, transacts = false } = ROLES[role];
  const principal = form.principal.trim();
  const list = (entry: Entry) => (entries[entry] ? listIn(form[entry]) : []);
  const lists = {
    reads: list('reads'),
    writes: list('writes'),
    groups: list('groups'),
    transactionalIds: list('transactionalIds'),
  };
  const keep = { keepPrevious: true };
  const ofApp = useQuery(
    'access.generateForApp',
    role === 'app' && app ? { cluster, app, principal: principal || undefined } : null,
    keep,
  );
  const ofRole = useQuery(
    'access.generate',
    role !== 'app' && principal
      ? {
          role,
          principal,
          ...lists,
          name: form.name.trim() || undefined,
          exactlyOnce: transacts && exactlyOnce,
        }
      : null,
    keep,
  );
  const { data, problem } = role === 'app' ? ofApp : ofRole;
  return (
    <Scroll>
      <div className="stack">
        <div className="access-form">
          <SelectEntry
            label="For"
            options={Object.entries(ROLES).map(([value, { label }]) => ({ value: value as Role, label }))}
            {...bind('role')}
          />
          {role === 'app' && (
            <SelectEntry
              label="Application"
              options={[
                { value: '', label: 'Choose…' },
                ...apps.map(({ name }) => ({ value: name, label: name })),
              ]}
              {...bind('app')}
            />
          )}
          <TextEntry
            label="Principal"
            placeholder={role === 'app' ? 'The one that it claims' : 'User:billing'}
            {...bind('principal')}
          />
          {Object.entries(entries).map(([entry, label]) => (
            <TextEntry
              key={entry}
              label={label}
              placeholder={entry === 'reads' || entry === 'writes' ? 'orders, payments.*' : undefined}
              {...bind(entry as Entry)}
            />
          ))}
        </div>
        {transacts && (
          <Switch checked={exactlyOnce} onChange={setExactlyOnce}>
            Exactly once
          </Switch>
        )}
      </div>
      {data ? (
        <Result cluster={cluster} {...data} />
      ) : problem ? (
        <ProblemNotice tone="neutral" problem={problem} />
      ) : (
        <EmptyState icon={KeyRound} title="Work out the least ACLs that a client needs">
          Apply them here, or take them to kafka-acls, Strimzi or Terraform.
        </EmptyState>
      )}
    </Scroll>
  );
}
