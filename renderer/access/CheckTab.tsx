import { Ban, ShieldQuestion } from 'lucide-react';
import { CLUSTER_RESOURCE, OPERATIONS_ON, type Rule, type Verdict } from '../../shared/contract/access.ts';
import { useQuery } from '../api/use-query.ts';
import { ACL_COLUMNS } from '../catalog/access-columns.tsx';
import { inWords } from '../catalog/kinds.ts';
import { ACL_ACTIONS, RESOURCE_TYPES, type ResourceType } from '../changes/acl-dialogs.tsx';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { SelectEntry } from '../ui/SelectEntry.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { useForm } from '../ui/use-form.ts';

export const RuleTable = ({
  label,
  cluster,
  acls,
  deletable,
}: {
  label: string;
  cluster: string;
  acls: Rule[];
  deletable?: boolean;
}) => (
  <Card>
    <ArrayTable
      label={label}
      columns={deletable ? [...ACL_COLUMNS, ACL_ACTIONS] : ACL_COLUMNS}
      rows={acls.map((acl) => ({ cluster, ...acl }))}
      maxRows={12}
    />
  </Card>
);

function Answer({ cluster, allowed, text, acl, also, unseen }: Verdict) {
  return (
    <>
      <div className="stack">
        <Notice
          tone={allowed ? 'ok' : 'danger'}
          icon={allowed ? undefined : Ban}
          title={allowed ? 'Allowed.' : 'Denied.'}
        >
          {text}
        </Notice>
        {unseen.map((doubt) => (
          <Notice key={doubt} title="">
            {doubt}
          </Notice>
        ))}
      </div>
      {acl && (
        <Section title="The ACL that decides">
          <RuleTable label="Deciding ACL" cluster={cluster} acls={[acl]} deletable />
        </Section>
      )}
      {also.length > 0 && (
        <Section title="Others that fit">
          <RuleTable label="Other ACLs" cluster={cluster} acls={also} deletable />
        </Section>
      )}
    </>
  );
}

export function CheckTab({ cluster }: { cluster: string }) {
  const [form, bind] = useForm({
    principal: '',
    operation: 'READ',
    resourceType: 'TOPIC' as ResourceType,
    name: '',
    host: '',
  });
  const { resourceType } = form;
  const operations: readonly string[] = OPERATIONS_ON[resourceType];
  const operation = operations.find((each) => each === form.operation) ?? operations[0] ?? '';
  const [principal, resourceName] = [
    form.principal.trim(),
    resourceType === 'CLUSTER' ? CLUSTER_RESOURCE : form.name.trim(),
  ];
  const question =
    principal && resourceName
      ? { cluster, principal, operation, resourceType, resourceName, host: form.host.trim() }
      : null;
  const { data, problem } = useQuery('access.check', question, { keepPrevious: true });
  return (
    <Scroll>
      <div className="access-form">
        <TextEntry label="Principal" placeholder="User:billing" {...bind('principal')} />
        <SelectEntry
          label="Operation"
          options={operations.map((value) => ({ value, label: inWords(value) }))}
          {...bind('operation')}
          value={operation}
        />
        <SelectEntry label="On" options={RESOURCE_TYPES} {...bind('resourceType')} />
        <TextEntry label="Name" disabled={resourceType === 'CLUSTER'} {...bind('name')} />
        <TextEntry label="From host" placeholder="Any IP address" {...bind('host')} />
      </div>
      {problem && <ProblemNotice problem={problem} />}
      {data && <Answer {...data} />}
      {!question && (
        <EmptyState icon={ShieldQuestion} title="May this principal do this?">
          The answer follows Kafka’s authorizer, and shows the ACL that decides.
        </EmptyState>
      )}
    </Scroll>
  );
}
