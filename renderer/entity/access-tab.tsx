import { ShieldCheck } from 'lucide-react';
import type { Acl } from '../../shared/contract/catalog.ts';
import { ACL_COLUMNS } from '../catalog/access-columns.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import type { EntityTab } from './EntityFrame.tsx';

export const accessTab = (cluster: string, kind: string, acls: Acl[]): EntityTab => ({
  id: 'access',
  label: 'Access',
  count: acls.length || null,
  parts: acls.length > 0 ? ['acls'] : [],
  content:
    acls.length > 0 ? (
      <>
        <ArrayTable label="ACLs" columns={ACL_COLUMNS} rows={acls} />
        <p className="footnote">
          Every ACL whose pattern covers this {kind}. A deny beats an allow. Super users need no ACL and are
          not listed.
        </p>
      </>
    ) : (
      <Absence cluster={cluster} part="acls">
        <EmptyState icon={ShieldCheck} title={`No ACL covers this ${kind}`}>
          Only super users can use it, unless the brokers set allow.everyone.if.no.acl.found.
        </EmptyState>
      </Absence>
    ),
});
