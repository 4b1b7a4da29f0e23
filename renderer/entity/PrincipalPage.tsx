import { Gauge, ShieldCheck } from 'lucide-react';
import { useQuery } from '../api/use-query.ts';
import { ACL_COLUMNS, QUOTA_COLUMNS } from '../catalog/access-columns.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { useGuardingRanger } from '../ranger/use-ranger.ts';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { EntityFrame, Overview, useKafkaEntity } from './EntityFrame.tsx';
import { Reach } from '../access/Reach.tsx';
import { ACL_ACTIONS, NewAclButton } from '../changes/acl-dialogs.tsx';
import { QUOTA_ACTIONS } from '../changes/quota-dialogs.tsx';

const without = <Column extends { id: string }>(columns: Column[], ...ids: string[]) =>
  columns.filter(({ id }) => !ids.includes(id));

export function PrincipalPage({ cluster, name, tab }: { cluster: string; name: string; tab?: string }) {
  const { entity, problem } = useKafkaEntity(cluster, 'principal', name);
  const detail = useQuery('principals.get', { cluster, name });
  const ranger = useGuardingRanger(cluster);
  const { acls = [], quotas = [] } = detail.data ?? {};
  // The column tells its own ACLs from those for everyone, so it is needed only when there are both.
  const aclColumns = acls.every(({ principal }) => principal === name)
    ? without(ACL_COLUMNS, 'principal')
    : ACL_COLUMNS;
  const content = (
    <Scroll>
      {!ranger && (
        <Section title="ACLs" aside={<NewAclButton small cluster={cluster} principal={name} />}>
          <Card>
            {acls.length > 0 ? (
              <ArrayTable label="ACLs" columns={[...aclColumns, ACL_ACTIONS]} rows={acls} maxRows={16} />
            ) : (
              <Absence cluster={cluster} part="acls">
                <EmptyState icon={ShieldCheck} title="No ACL names this principal" />
              </Absence>
            )}
          </Card>
        </Section>
      )}
      <Reach cluster={cluster} principal={name} />
      <Section title="Quotas">
        <Card>
          {quotas.length > 0 ? (
            <ArrayTable
              label="Quotas"
              columns={[...without(QUOTA_COLUMNS, 'user'), QUOTA_ACTIONS]}
              rows={quotas}
              maxRows={8}
            />
          ) : (
            <Absence cluster={cluster} part="quotas">
              <EmptyState icon={Gauge} title="No quota names this principal">
                A default quota, or one on a client id, may still apply.
              </EmptyState>
            </Absence>
          )}
        </Card>
      </Section>
    </Scroll>
  );
  return (
    <EntityFrame
      {...{ cluster, name, tab }}
      kind="principal"
      entity={detail.data && entity}
      problem={problem ?? detail.problem}
      tabs={(entity) => [
        {
          id: 'overview',
          label: 'Overview',
          parts: ranger ? ['quotas'] : ['acls', 'quotas'],
          content: <Overview entity={entity}>{content}</Overview>,
        },
      ]}
    />
  );
}
