import { PenOff } from 'lucide-react';
import type { TopicDetail } from '../../shared/contract/catalog.ts';
import { ACL_COLUMNS } from '../catalog/access-columns.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';

const COLUMNS = ACL_COLUMNS.filter(({ id }) => id !== 'resourceType' && id !== 'operation');

/** The ACLs on writing, denials too. They say who could write, which is not who does. */
export function Writers({ detail: { topic, acls } }: { detail: TopicDetail }) {
  const rows = acls.filter(({ operation }) => operation === 'WRITE' || operation === 'ALL');
  if (rows.length > 0)
    return <ArrayTable label="ACLs on writing" columns={COLUMNS} rows={rows} maxRows={8} />;
  return (
    <Absence cluster={topic.cluster} part="acls">
      <EmptyState icon={PenOff} title="No ACL allows writing to it">
        Super users still can
        {acls.length === 0 && ', and so can anyone if the brokers set allow.everyone.if.no.acl.found'}.
      </EmptyState>
    </Absence>
  );
}
