import { ShieldCheck } from 'lucide-react';
import type { Rights, Verdict } from '../../shared/contract/access.ts';
import type { PolicyRef, RangerStatus } from '../../shared/contract/ranger.ts';
import { useQuery } from '../api/use-query.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { GuardNotice } from './GuardNotice.tsx';
import { Policies } from './Policies.tsx';

interface RangerAccessProps {
  ranger: RangerStatus;
  resourceType: string;
  resourceName: string;
  columns: ArrayColumn<Rights>[];
}

/** A topic's or a group's Access tab. */
export function RangerAccess({ ranger, resourceType, resourceName, columns }: RangerAccessProps) {
  const resource = { cluster: ranger.cluster, resourceType, resourceName };
  const { data: holders, problem } = useQuery('access.holders', resource);
  const { data: policies, problem: policiesProblem } = useQuery('ranger.policies', resource);
  if (!holders || !policies) return <Pending problem={problem ?? policiesProblem} />;
  return (
    <>
      <GuardNotice {...ranger} />
      {holders.length + policies.length === 0 ? (
        <EmptyState icon={ShieldCheck} title="No policy that was read covers it" />
      ) : (
        <Scroll>
          <Section title="Who may do what">
            <Card>
              <ArrayTable label="Rights" columns={columns} rows={holders} maxRows={10} />
            </Card>
          </Section>
          <Section title="Every policy that covers it">
            <Card>
              <Policies label="Policies" policies={policies} />
            </Card>
          </Section>
        </Scroll>
      )}
      <p className="footnote">
        {['A denial beats an allow, and an override beats both.', ...ranger.gaps].join(' ')}
      </p>
    </>
  );
}

/** The policies that a check names, in full. */
export function VerdictPolicies({ cluster, policy, otherPolicies = [] }: Verdict) {
  const all = useQuery('ranger.policies', { cluster }).data ?? [];
  const section = (title: string, refs: PolicyRef[]) =>
    refs.length > 0 && (
      <Section title={title}>
        <Card>
          <Policies label={title} policies={all.filter(({ id }) => refs.some((ref) => ref.id === id))} />
        </Card>
      </Section>
    );
  return (
    <>
      {section('The policy that decides', policy ? [policy] : [])}
      {section(policy ? 'Others that speak of it' : 'Policies that may decide', otherPolicies)}
    </>
  );
}
