import { Ban, ShieldQuestion } from 'lucide-react';
import { CLUSTER_RESOURCE, OPERATIONS_ON, type Rule, type Verdict } from '../../shared/contract/access.ts';
import type { RangerStatus } from '../../shared/contract/ranger.ts';
import { useQuery } from '../api/use-query.ts';
import { ACL_COLUMNS } from '../catalog/access-columns.tsx';
import { inWords } from '../catalog/kinds.ts';
import { ACL_ACTIONS, RESOURCE_TYPES, type ResourceType } from '../changes/acl-dialogs.tsx';
import { patternsOf } from '../ranger/OptionFields.tsx';
import { VerdictPolicies } from '../ranger/RangerAccess.tsx';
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

/** The banner above the tab has `alreadySaid`. */
function Answer({ verdict, alreadySaid = [] }: { verdict: Verdict; alreadySaid?: string[] }) {
  const { cluster, allowed, text, acl, also, unseen, otherPolicies } = verdict;
  return (
    <>
      <div className="stack">
        <Notice
          tone={allowed === null ? 'warning' : allowed ? 'ok' : 'danger'}
          icon={allowed === null ? ShieldQuestion : allowed ? undefined : Ban}
          title={allowed === null ? 'Unknown.' : allowed ? 'Allowed.' : 'Denied.'}
        >
          {text}
        </Notice>
        {unseen
          .filter((doubt) => !alreadySaid.includes(doubt))
          .map((doubt) => (
            <Notice key={doubt} title="">
              {doubt}
            </Notice>
          ))}
      </div>
      {otherPolicies && <VerdictPolicies {...verdict} />}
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

export function CheckTab({ cluster, ranger }: { cluster: string; ranger: RangerStatus | null }) {
  const [form, bind] = useForm({
    principal: '',
    operation: 'READ',
    resourceType: 'TOPIC' as ResourceType,
    name: '',
    host: '',
    groups: '',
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
      ? {
          cluster,
          principal,
          operation,
          resourceType,
          resourceName,
          host: form.host.trim(),
          groups: patternsOf(form.groups.split(',')),
        }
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
        {ranger && <TextEntry label="In the groups" placeholder="If you know them all" {...bind('groups')} />}
      </div>
      {problem && <ProblemNotice problem={problem} />}
      {data && <Answer verdict={data} alreadySaid={ranger?.doubts} />}
      {!question && (
        <EmptyState icon={ShieldQuestion} title="May this principal do this?">
          {ranger
            ? 'The answer follows Ranger’s engine, and shows the policy that decides.'
            : 'The answer follows Kafka’s authorizer, and shows the ACL that decides.'}
        </EmptyState>
      )}
    </Scroll>
  );
}
