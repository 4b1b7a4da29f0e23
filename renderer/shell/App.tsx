import { useRef } from 'react';
import { AccessPage } from '../access/AccessPage.tsx';
import { ActivityPage } from '../activity/ActivityPage.tsx';
import { AlertsPage } from '../alerts/AlertsPage.tsx';
import { AppPage } from '../apps/AppPage.tsx';
import { AppsPage } from '../apps/AppsPage.tsx';
import { TeamPage } from '../apps/TeamPage.tsx';
import { AclsPage } from '../catalog/AclsPage.tsx';
import { GroupsPage } from '../catalog/GroupsPage.tsx';
import { QuotasPage } from '../catalog/QuotasPage.tsx';
import { TopicsPage } from '../catalog/TopicsPage.tsx';
import { ClusterPage } from '../clusters/ClusterPage.tsx';
import { useClusters } from '../clusters/store.ts';
import { ConnectPage } from '../connect/ConnectPage.tsx';
import { ProducerPage } from '../diagnosis/ProducerPage.tsx';
import { ProducersPage } from '../diagnosis/ProducersPage.tsx';
import { EntityPage } from '../entity/EntityPage.tsx';
import { PrincipalPage } from '../entity/PrincipalPage.tsx';
import { GovernancePage } from '../governance/GovernancePage.tsx';
import { GroupPage } from '../group/GroupPage.tsx';
import { HomePage } from '../home/HomePage.tsx';
import { LineagePage } from '../lineage/LineagePage.tsx';
import { RequestLogNotices } from '../request-log/RequestLogNotices.tsx';
import { SqlPage } from '../sql/SqlPage.tsx';
import { SchemasPage } from '../schemas/SchemasPage.tsx';
import { SubjectPage } from '../schemas/SubjectPage.tsx';
import { SearchPage } from '../search/SearchPage.tsx';
import { SourcesPage } from '../sources/SourcesPage.tsx';
import { TopicPage } from '../topic/TopicPage.tsx';
import { StoresPage } from '../stores/StoresPage.tsx';
import { GlossaryPage } from '../glossary/GlossaryPage.tsx';
import { QualityPage } from '../quality/QualityPage.tsx';
import { PoliciesPage } from '../policies/PoliciesPage.tsx';
import { ReportsPage } from '../reports/ReportsPage.tsx';
import { PrivacyPage } from '../privacy/PrivacyPage.tsx';
import { TermPage } from '../glossary/TermPage.tsx';
import { PolicyPage } from '../policies/PolicyPage.tsx';
import { ServicePage } from '../service/ServicePage.tsx';
import { JobsPage } from '../flink/JobsPage.tsx';
import { DialogHost } from '../ui/DialogHost.tsx';
import { Button } from '../ui/Button.tsx';
import { Pending, ProblemState } from '../ui/EmptyState.tsx';
import { useLanding } from '../ui/focus.ts';
import { Toasts } from '../ui/Toasts.tsx';
import { runCommand, usePalette } from './commands.ts';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { useRoute, type Route } from './navigation.ts';
import { Palette } from './Palette.tsx';
import './shell.css';
import { Sidebar } from './Sidebar.tsx';

function pageAt(route: Route) {
  switch (route.page) {
    case 'home':
      return <HomePage />;
    case 'alerts':
      return <AlertsPage tab={route.tab} />;
    case 'producers':
      return <ProducersPage tab={route.tab} />;
    case 'producer':
      return <ProducerPage {...route} />;
    case 'apps':
      return <AppsPage tab={route.tab} />;
    case 'app':
      return <AppPage {...route} />;
    case 'team':
      return <TeamPage {...route} />;
    case 'sources':
      return <SourcesPage {...route} />;
    case 'topics':
      return <TopicsPage />;
    case 'groups':
      return <GroupsPage />;
    case 'acls':
      return <AclsPage />;
    case 'access':
      return <AccessPage {...route} />;
    case 'quotas':
      return <QuotasPage />;
    case 'schemas':
      return <SchemasPage />;
    case 'subject':
      return <SubjectPage {...route} />;
    case 'search':
      return <SearchPage route={route} />;
    case 'lineage':
      return <LineagePage focus={route.focus} />;
    case 'governance':
      return <GovernancePage {...route} />;
    case 'activity':
      return <ActivityPage tab={route.tab} />;
    case 'topic':
      return <TopicPage {...route} />;
    case 'group':
      return <GroupPage {...route} />;
    case 'principal':
      return <PrincipalPage {...route} />;
    case 'entity':
      return <EntityPage {...route} />;
    case 'cluster':
      return <ClusterPage {...route} />;
    case 'stores':
      return <StoresPage {...route} />;
    case 'glossary':
      return <GlossaryPage {...route} />;
    case 'quality':
      return <QualityPage {...route} />;
    case 'policies':
      return <PoliciesPage {...route} />;
    case 'reports':
      return <ReportsPage {...route} />;
    case 'privacy':
      return <PrivacyPage {...route} />;
    case 'term':
      return <TermPage {...route} />;
    case 'policy':
      return <PolicyPage {...route} />;
    case 'service':
      return <ServicePage {...route} />;
    case 'jobs':
      return <JobsPage {...route} />;
    case 'sql':
      return <SqlPage />;
    case 'connect':
      return <ConnectPage cluster={route.cluster} />;
  }
}

export function App() {
  const clusters = useClusters((state) => state.clusters);
  const problem = useClusters((state) => state.problem);
  const paletteOpen = usePalette(({ open }) => open);
  const wanted = useRoute();
  const route: Route = clusters?.length === 0 ? { page: 'connect' } : wanted;
  const pageKey = JSON.stringify({ ...route, tab: undefined });
  const main = useRef<HTMLElement>(null);
  useLanding(main, clusters && pageKey);
  if (!clusters)
    return (
      <div className="app">
        {problem?.code === 'database-damaged' ? (
          <ProblemState
            problem={problem}
            action={<Button onClick={() => runCommand('repair')}>Repair</Button>}
          />
        ) : (
          <Pending problem={problem} />
        )}
        <Toasts />
      </div>
    );

  return (
    <div className="app">
      <Sidebar route={route} clusters={clusters} />
      <main ref={main} tabIndex={-1}>
        <RequestLogNotices />
        <ErrorBoundary key={pageKey}>{pageAt(route)}</ErrorBoundary>
      </main>
      {paletteOpen && <Palette />}
      <DialogHost />
      <Toasts />
    </div>
  );
}
