import { ChartColumn } from 'lucide-react';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { navigate, type GovernRoute } from '../shell/navigation.ts';
import { Loading } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';
import { SubjectTab } from './SubjectTab.tsx';
import { ChargebackTab, ComplianceTab, CoverageTab } from './tabs.tsx';

const TABS = [
  { id: 'compliance', label: 'Compliance', View: ComplianceTab },
  { id: 'subject', label: 'Subject search', View: SubjectTab },
  { id: 'chargeback', label: 'Chargeback', View: ChargebackTab },
  { id: 'coverage', label: 'Coverage and adoption', View: CoverageTab },
];

export function ReportsPage(route: GovernRoute) {
  const cluster = useOneCluster(route.cluster);
  if (!cluster) return <Loading />;
  const actions = (
    <>
      <ClusterSelect
        value={cluster}
        onChange={(name) => navigate({ page: 'reports', cluster: name, tab: route.tab })}
      />
      <Freshness cluster={cluster} />
    </>
  );
  return (
    <Page title="Reports" icon={ChartColumn} actions={actions}>
      <Tabs
        open={route.tab}
        tabs={TABS.map(({ id, label, View }) => ({ id, label, content: <View cluster={cluster} /> }))}
      />
    </Page>
  );
}
