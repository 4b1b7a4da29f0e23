// The screens that a start leads to are part of the first script. Each of the others has its own.
import { GroupsPage } from '../catalog/GroupsPage.tsx';
import { TopicsPage } from '../catalog/TopicsPage.tsx';
import { HomePage } from '../home/HomePage.tsx';
import type { Route } from './navigation.ts';
import { onDemand } from './on-demand.tsx';

const AccessPage = onDemand(async () => (await import('../access/AccessPage.tsx')).AccessPage);
const AclsPage = onDemand(async () => (await import('../catalog/AclsPage.tsx')).AclsPage);
const ActivityPage = onDemand(async () => (await import('../activity/ActivityPage.tsx')).ActivityPage);
const AlertsPage = onDemand(async () => (await import('../alerts/AlertsPage.tsx')).AlertsPage);
const AppPage = onDemand(async () => (await import('../apps/AppPage.tsx')).AppPage);
const AppsPage = onDemand(async () => (await import('../apps/AppsPage.tsx')).AppsPage);
const ClusterPage = onDemand(async () => (await import('../clusters/ClusterPage.tsx')).ClusterPage);
const ConnectPage = onDemand(async () => (await import('../connect/ConnectPage.tsx')).ConnectPage);
const EntityPage = onDemand(async () => (await import('../entity/EntityPage.tsx')).EntityPage);
const GlossaryPage = onDemand(async () => (await import('../glossary/GlossaryPage.tsx')).GlossaryPage);
const GovernancePage = onDemand(
  async () => (await import('../governance/GovernancePage.tsx')).GovernancePage,
);
const GroupPage = onDemand(async () => (await import('../group/GroupPage.tsx')).GroupPage);
const JobsPage = onDemand(async () => (await import('../flink/JobsPage.tsx')).JobsPage);
const LineagePage = onDemand(async () => (await import('../lineage/LineagePage.tsx')).LineagePage);
const PoliciesPage = onDemand(async () => (await import('../policies/PoliciesPage.tsx')).PoliciesPage);
const PolicyPage = onDemand(async () => (await import('../policies/PolicyPage.tsx')).PolicyPage);
const PrincipalPage = onDemand(async () => (await import('../entity/PrincipalPage.tsx')).PrincipalPage);
const PrivacyPage = onDemand(async () => (await import('../privacy/PrivacyPage.tsx')).PrivacyPage);
const ProducerPage = onDemand(async () => (await import('../diagnosis/ProducerPage.tsx')).ProducerPage);
const ProducersPage = onDemand(async () => (await import('../diagnosis/ProducersPage.tsx')).ProducersPage);
const QualityPage = onDemand(async () => (await import('../quality/QualityPage.tsx')).QualityPage);
const QuotasPage = onDemand(async () => (await import('../catalog/QuotasPage.tsx')).QuotasPage);
const ReportsPage = onDemand(async () => (await import('../reports/ReportsPage.tsx')).ReportsPage);
const SchemasPage = onDemand(async () => (await import('../schemas/SchemasPage.tsx')).SchemasPage);
const SearchPage = onDemand(async () => (await import('../search/SearchPage.tsx')).SearchPage);
const ServicePage = onDemand(async () => (await import('../service/ServicePage.tsx')).ServicePage);
const SourcesPage = onDemand(async () => (await import('../sources/SourcesPage.tsx')).SourcesPage);
const SqlPage = onDemand(async () => (await import('../sql/SqlPage.tsx')).SqlPage);
const StoresPage = onDemand(async () => (await import('../stores/StoresPage.tsx')).StoresPage);
const SubjectPage = onDemand(async () => (await import('../schemas/SubjectPage.tsx')).SubjectPage);
const TeamPage = onDemand(async () => (await import('../apps/TeamPage.tsx')).TeamPage);
const TermPage = onDemand(async () => (await import('../glossary/TermPage.tsx')).TermPage);
const TopicPage = onDemand(async () => (await import('../topic/TopicPage.tsx')).TopicPage);

export function pageAt(route: Route) {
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
