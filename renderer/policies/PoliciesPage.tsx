import { Scale } from 'lucide-react';
import type { GovernRoute } from '../shell/navigation.ts';
import { Page } from '../ui/layout.tsx';

export const PoliciesPage = ({ tab }: GovernRoute) => (
  <Page title="Policies" icon={Scale}>
    {tab}
  </Page>
);
