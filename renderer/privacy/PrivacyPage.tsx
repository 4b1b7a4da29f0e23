import { Fingerprint } from 'lucide-react';
import type { GovernRoute } from '../shell/navigation.ts';
import { Page } from '../ui/layout.tsx';

export const PrivacyPage = ({ tab }: GovernRoute) => (
  <Page title="Personal data" icon={Fingerprint}>
    {tab}
  </Page>
);
