import { ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Absence } from '../clusters/Absence.tsx';
import { Caveats } from '../clusters/Caveats.tsx';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { GuardNotice } from '../ranger/GuardNotice.tsx';
import { useGuardingRanger } from '../ranger/use-ranger.ts';
import { navigate, type Route } from '../shell/navigation.ts';
import { Loading } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';
import './access.css';
import { AuditTab } from './AuditTab.tsx';
import { CheckTab } from './CheckTab.tsx';
import { GenerateTab } from './GenerateTab.tsx';
import { MatrixTab } from './MatrixTab.tsx';

export function AccessPage({ cluster: wanted, tab, finding, app }: Extract<Route, { page: 'access' }>) {
  const cluster = useOneCluster(wanted);
  const ranger = useGuardingRanger(cluster);
  if (!cluster || ranger === undefined)
    return (
      <Page title="Access" icon={ShieldAlert}>
        <Loading />
      </Page>
    );
  const withAcls = (content: ReactNode) =>
    ranger ? (
      <>
        <GuardNotice {...ranger} />
        {content}
      </>
    ) : (
      <Absence cluster={cluster} part="acls">
        <Caveats cluster={cluster} parts={['acls']} />
        {content}
      </Absence>
    );
  return (
    <Page
      title="Access"
      icon={ShieldAlert}
      actions={
        <>
          <ClusterSelect
            value={cluster}
            onChange={(name) => navigate({ page: 'access', cluster: name, tab })}
          />
          <Freshness cluster={cluster} />
        </>
      }
    >
      <Tabs
        open={tab}
        tabs={[
          { id: 'audit', label: 'Audit', content: withAcls(<AuditTab cluster={cluster} wanted={finding} />) },
          {
            id: 'check',
            label: 'Check',
            content: withAcls(<CheckTab cluster={cluster} ranger={ranger} />),
          },
          {
            id: 'matrix',
            label: 'Matrix',
            content: withAcls(<MatrixTab cluster={cluster} byRanger={ranger !== null} />),
          },
          { id: 'generate', label: 'Least privilege', content: <GenerateTab cluster={cluster} app={app} /> },
        ]}
      />
    </Page>
  );
}
