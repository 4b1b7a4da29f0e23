import { ServerCog } from 'lucide-react';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { DestinationsTab } from '../destinations/DestinationsTab.tsx';
import { InstancesTab } from '../duties/InstancesTab.tsx';
import { navigate, type GovernRoute } from '../shell/navigation.ts';
import { TokensTab } from '../tokens/TokensTab.tsx';
import { Loading } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';

export function ServicePage({ cluster: wanted, tab }: GovernRoute) {
  const cluster = useOneCluster(wanted);
  if (!cluster) return <Loading />;
  const choice = (
    <ClusterSelect value={cluster} onChange={(name) => navigate({ page: 'service', cluster: name, tab })} />
  );
  return (
    <Page title="Service" icon={ServerCog} actions={choice}>
      <Tabs
        open={tab}
        tabs={[
          { id: 'instances', label: 'Instances', content: <InstancesTab cluster={cluster} /> },
          { id: 'destinations', label: 'Destinations', content: <DestinationsTab cluster={cluster} /> },
          { id: 'tokens', label: 'Tokens', content: <TokensTab cluster={cluster} /> },
        ]}
      />
    </Page>
  );
}
