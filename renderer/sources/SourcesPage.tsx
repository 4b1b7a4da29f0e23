import { Import } from 'lucide-react';
import { AtlasTab } from '../atlas/AtlasTab.tsx';
import { DenialsTab } from '../audit/DenialsTab.tsx';
import { LogsTab } from '../audit/LogsTab.tsx';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { DocumentsTab } from '../documents/DocumentsTab.tsx';
import { EndpointsTab } from '../endpoints/EndpointsTab.tsx';
import { RangerTab } from '../ranger/RangerTab.tsx';
import { navigate } from '../shell/navigation.ts';
import { Loading } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';

/** Evidence is always about one cluster, so this page has no view of all. */
export function SourcesPage({ cluster: wanted, tab }: { cluster?: string; tab?: string }) {
  const cluster = useOneCluster(wanted);
  if (!cluster) return <Loading />;
  const choice = (
    <ClusterSelect value={cluster} onChange={(name) => navigate({ page: 'sources', cluster: name, tab })} />
  );
  return (
    <Page title="Sources" icon={Import} actions={choice}>
      <Tabs
        open={tab}
        tabs={[
          { id: 'logs', label: 'Logs', content: <LogsTab cluster={cluster} /> },
          { id: 'denials', label: 'Denials', content: <DenialsTab cluster={cluster} /> },
          { id: 'documents', label: 'Documents', content: <DocumentsTab cluster={cluster} /> },
          { id: 'endpoints', label: 'Connect and Prometheus', content: <EndpointsTab cluster={cluster} /> },
          { id: 'atlas', label: 'Atlas', content: <AtlasTab cluster={cluster} /> },
          { id: 'ranger', label: 'Ranger', content: <RangerTab cluster={cluster} /> },
        ]}
      />
    </Page>
  );
}
