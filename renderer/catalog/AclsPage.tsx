import { ShieldCheck } from 'lucide-react';
import { navigate } from '../shell/navigation.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { ACL_COLUMNS } from './access-columns.tsx';
import { ListPage } from './ListPage.tsx';
import { useList } from './use-list.ts';
import { ACL_ACTIONS, NewAclButton } from '../changes/acl-dialogs.tsx';

export const AclsPage = () => (
  <ListPage
    title="ACLs"
    icon={ShieldCheck}
    list={useList('acls')}
    placeholder="Filter by principal, operation or resource"
    columns={[...ACL_COLUMNS, ACL_ACTIONS]}
    controls={<NewAclButton />}
    onOpen={({ cluster, principal }) => navigate({ page: 'principal', cluster, name: principal })}
    empty={
      <EmptyState icon={ShieldCheck} title="No ACLs">
        The authorizer is on and holds no rule. Only super users get in, unless the brokers set
        allow.everyone.if.no.acl.found.
      </EmptyState>
    }
  />
);
