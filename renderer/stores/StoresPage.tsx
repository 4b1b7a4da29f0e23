import { Database, Plus } from 'lucide-react';
import { useQuery } from '../api/use-query.ts';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters } from '../clusters/store.ts';
import type { GovernRoute } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Page, Scroll, Tabs } from '../ui/layout.tsx';
import { DatasetList } from './DatasetList.tsx';
import { editStore } from './StoreDialog.tsx';
import { StoreList } from './StoreList.tsx';
import { StoreFreshness, StoreNotice } from './StoreState.tsx';

export function StoresPage({ tab, ...route }: GovernRoute) {
  const cluster = useClusters(({ scope }) => route.cluster ?? scope);
  const { data: stores, problem } = useQuery('stores.list', { cluster });
  const add = (
    <Button icon={Plus} variant="primary" onClick={() => editStore()}>
      Add a store…
    </Button>
  );

  function content() {
    if (!stores) return <Pending problem={problem} />;
    if (stores.length === 0)
      return (
        <EmptyState icon={Database} title="No store is added" action={add}>
          Add PostgreSQL, Elasticsearch or OpenSearch to search and tag tables, columns and indexes like
          topics, and to follow data into them.
        </EmptyState>
      );
    const datasets = (
      <>
        {stores.map((store) => (
          <StoreNotice key={store.id} store={store} />
        ))}
        <DatasetList cluster={cluster} stores={stores} />
      </>
    );
    const list = (
      <Scroll>
        <StoreList stores={stores} />
      </Scroll>
    );
    return (
      <Tabs
        open={tab}
        tabs={[
          { id: 'datasets', label: 'Tables and indexes', content: datasets },
          { id: 'stores', label: 'Stores', count: stores.length, content: list },
        ]}
      />
    );
  }

  return (
    <Page
      title="Stores"
      icon={Database}
      actions={
        <>
          {stores?.[0] && <StoreFreshness stores={stores} />}
          {!route.cluster && <ScopeSelect />}
          {stores?.[0] && add}
        </>
      }
    >
      {content()}
    </Page>
  );
}
