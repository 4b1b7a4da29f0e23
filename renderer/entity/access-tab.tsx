import { Ban, ShieldCheck } from 'lucide-react';
import type { Rights } from '../../shared/contract/access.ts';
import type { Acl } from '../../shared/contract/catalog.ts';
import { RIGHTS_COLUMN } from '../access/rights-columns.tsx';
import { useQuery } from '../api/use-query.ts';
import { ACL_COLUMNS } from '../catalog/access-columns.tsx';
import { PrincipalLink } from '../catalog/links.tsx';
import { ACL_ACTIONS, BlockDialog, NewAclButton } from '../changes/acl-dialogs.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { RangerAccess } from '../ranger/RangerAccess.tsx';
import { useGuardingRanger } from '../ranger/use-ranger.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { IconButton } from '../ui/Button.tsx';
import { actionsColumn, textColumn } from '../ui/columns.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { EmptyState, Loading, Pending } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import type { EntityTab } from './EntityFrame.tsx';

interface Guarded {
  cluster: string;
  kind: string;
  name: string;
}

const resourceTypeOf = (kind: string) => (kind === 'topic' ? 'TOPIC' : 'GROUP');

const holderColumns = (cluster: string): ArrayColumn<Rights>[] => [
  {
    ...textColumn('principal', 'Principal', 'minmax(160px, 1.5fr)'),
    cell: ({ principal }) => <PrincipalLink cluster={cluster} name={principal} />,
  },
  RIGHTS_COLUMN,
];

function AclAccess({ cluster, kind, name, acls }: Guarded & { acls: Acl[] }) {
  const resourceType = resourceTypeOf(kind);
  const { data: holders, problem } = useQuery('access.holders', {
    cluster,
    resourceType,
    resourceName: name,
  });
  const create = <NewAclButton small {...{ cluster, resourceType, name }} />;
  if (acls.length === 0)
    return (
      <Absence cluster={cluster} part="acls">
        <EmptyState icon={ShieldCheck} title={`No ACL covers this ${kind}`} action={create}>
          Only super users can use it, unless the brokers set allow.everyone.if.no.acl.found.
        </EmptyState>
      </Absence>
    );
  if (!holders) return <Pending problem={problem} />;
  const block = actionsColumn<Rights>(40, ({ principal }) => (
    <IconButton
      small
      icon={Ban}
      label={`Block ${principal}`}
      onClick={() =>
        openDialog((close) => <BlockDialog {...{ cluster, principal }} topic={name} onClose={close} />)
      }
    />
  ));
  const columns = [...holderColumns(cluster), ...(kind === 'topic' ? [block] : [])];
  return (
    <>
      <Scroll>
        <Section title="Who may do what">
          <Card>
            <ArrayTable label="Rights" columns={columns} rows={holders} maxRows={10} />
          </Card>
        </Section>
        <Section title={`Every ACL that covers this ${kind}`} aside={create}>
          <Card>
            <ArrayTable label="ACLs" columns={[...ACL_COLUMNS, ACL_ACTIONS]} rows={acls} maxRows={16} />
          </Card>
        </Section>
      </Scroll>
      <p className="footnote">A deny beats an allow. Super users need no ACL and are not listed.</p>
    </>
  );
}

function Access(props: Guarded & { acls: Acl[] }) {
  const { cluster, kind, name } = props;
  const ranger = useGuardingRanger(cluster);
  if (ranger === undefined) return <Loading />;
  return ranger ? (
    <RangerAccess
      ranger={ranger}
      resourceType={resourceTypeOf(kind)}
      resourceName={name}
      columns={holderColumns(cluster)}
    />
  ) : (
    <AclAccess {...props} />
  );
}

export const accessTab = ({ cluster, kind, name }: Guarded, acls: Acl[]): EntityTab => ({
  id: 'access',
  label: 'Access',
  count: acls.length || null,
  parts: acls.length > 0 ? ['acls'] : [],
  content: <Access {...{ cluster, kind, name, acls }} />,
});
