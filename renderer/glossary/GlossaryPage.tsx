import { BookA } from 'lucide-react';
import type { GovernRoute } from '../shell/navigation.ts';
import { Page } from '../ui/layout.tsx';

export const GlossaryPage = ({ tab }: GovernRoute) => (
  <Page title="Glossary" icon={BookA}>
    {tab}
  </Page>
);
