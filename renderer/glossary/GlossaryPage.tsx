import { BookA } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useQuery } from '../api/use-query.ts';
import { Caveats } from '../clusters/Caveats.tsx';
import { ClusterSelect, useOneCluster } from '../clusters/ClusterSelect.tsx';
import { navigate, type GovernRoute } from '../shell/navigation.ts';
import { Loading } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';
import './glossary.css';
import { RulesTab } from './RulesTab.tsx';
import { TagsTab } from './TagsTab.tsx';
import { TermsTab } from './TermsTab.tsx';
import { TransferTab } from './TransferTab.tsx';

function GlossaryTabs({ cluster, tab, item }: Omit<GovernRoute, 'page'> & { cluster: string }) {
  const terms = useQuery('terms.list', { cluster });
  const tags = useQuery('tags.list', { cluster });
  const rules = useQuery('rules.list', { cluster });
  // The item belongs to the tab that the page opened on.
  const [opened] = useState(tab);
  const itemOf = (id: string) => (id === opened ? item : undefined);
  const tabOf = (id: string, label: string, content: ReactNode, rows?: unknown[]) => ({
    id,
    label,
    count: rows?.length || null,
    content: (
      <>
        <Caveats cluster={cluster} parts={[]} withEdits />
        {content}
      </>
    ),
  });
  return (
    <Tabs
      open={tab}
      tabs={[
        tabOf('terms', 'Terms', <TermsTab cluster={cluster} query={terms} />, terms.data),
        tabOf('tags', 'Tags', <TagsTab cluster={cluster} query={tags} item={itemOf('tags')} />, tags.data),
        tabOf(
          'rules',
          'Rules',
          <RulesTab cluster={cluster} query={rules} item={itemOf('rules')} />,
          rules.data,
        ),
        tabOf('transfer', 'Import and export', <TransferTab cluster={cluster} />),
      ]}
    />
  );
}

export function GlossaryPage({ cluster: wanted, tab, item }: GovernRoute) {
  const cluster = useOneCluster(wanted);
  if (!cluster) return <Loading />;
  const choose = (name: string) => navigate({ page: 'glossary', cluster: name, tab });
  return (
    <Page title="Glossary" icon={BookA} actions={<ClusterSelect value={cluster} onChange={choose} />}>
      <GlossaryTabs key={cluster} cluster={cluster} tab={tab} item={item} />
    </Page>
  );
}
