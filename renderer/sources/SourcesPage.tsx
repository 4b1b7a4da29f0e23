import { Import } from 'lucide-react';
import { DenialsTab } from '../audit/DenialsTab.tsx';
import { LogsTab } from '../audit/LogsTab.tsx';
import { useClusters } from '../clusters/store.ts';
import { DocumentsTab } from '../documents/DocumentsTab.tsx';
import { EndpointsTab } from '../endpoints/EndpointsTab.tsx';
import { navigate } from '../shell/navigation.ts';
import { Loading } from '../ui/EmptyState.tsx';
import { Select } from '../ui/inputs.tsx';
import { Page, Tabs } from '../ui/layout.tsx';

/** Evidence is always about one cluster, so this page has no view of all. */
export function SourcesPage({ cluster: wanted, tab }: { cluster?: string; tab?: string }) {
  const names = useClusters(({ clusters }) => clusters)?.map(({ name }) => name) ?? [];
  const scope = useClusters((state) => state.scope);
  const cluster = names.find((name) => name === (wanted ?? scope)) ?? names[0];
  if (!cluster) return <Loading />;
  const choice = names.length > 1 && (
    <Select
      label="Cluster"
      value={cluster}
      options={names.map((name) => ({ value: name, label: name }))}
      onChange={(name) => navigate({ page: 'sources', cluster: name, tab })}
    />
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
        ]}
      />
    </Page>
  );
}
