import { Workflow } from 'lucide-react';
import type { GovernRoute } from '../shell/navigation.ts';
import { Page } from '../ui/layout.tsx';

export const JobsPage = ({ tab }: GovernRoute) => (
  <Page title="Flink jobs" icon={Workflow}>
    {tab}
  </Page>
);
