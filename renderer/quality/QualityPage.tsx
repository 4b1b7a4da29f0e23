import { HeartPulse } from 'lucide-react';
import type { GovernRoute } from '../shell/navigation.ts';
import { Page } from '../ui/layout.tsx';

export const QualityPage = ({ tab }: GovernRoute) => (
  <Page title="Quality" icon={HeartPulse}>
    {tab}
  </Page>
);
