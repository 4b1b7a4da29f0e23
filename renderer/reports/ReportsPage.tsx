import { ChartColumn } from 'lucide-react';
import type { GovernRoute } from '../shell/navigation.ts';
import { Page } from '../ui/layout.tsx';

export const ReportsPage = ({ tab }: GovernRoute) => (
  <Page title="Reports" icon={ChartColumn}>
    {tab}
  </Page>
);
