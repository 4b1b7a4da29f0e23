import { Database } from 'lucide-react';
import type { GovernRoute } from '../shell/navigation.ts';
import { Page } from '../ui/layout.tsx';

export const StoresPage = ({ tab }: GovernRoute) => (
  <Page title="Stores" icon={Database}>
    {tab}
  </Page>
);
