import { Gauge, Plus } from 'lucide-react';
import { navigate } from '../shell/navigation.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { QUOTA_COLUMNS } from './access-columns.tsx';
import { ListPage } from './ListPage.tsx';
import { useList } from './use-list.ts';
import { EffectiveQuotaButton } from '../diagnosis/EffectiveQuota.tsx';
import { QUOTA_ACTIONS, QuotaDialog } from '../changes/quota-dialogs.tsx';
import { Button } from '../ui/Button.tsx';
import { openDialog } from '../ui/DialogHost.tsx';

export const QuotasPage = () => (
  <ListPage
    title="Quotas"
    icon={Gauge}
    list={useList('quotas')}
    placeholder="Filter by user or client id"
    columns={[...QUOTA_COLUMNS, QUOTA_ACTIONS]}
    onOpen={({ cluster, user, defaults }) => {
      if (user !== null && !defaults.includes('user'))
        navigate({ page: 'principal', cluster, name: `User:${user}` });
    }}
    controls={
      <>
        <span className="muted">Each limit applies on each broker</span>
        <EffectiveQuotaButton />
        <Button icon={Plus} onClick={() => openDialog((close) => <QuotaDialog onClose={close} />)}>
          New quota…
        </Button>
      </>
    }
    empty={
      <EmptyState icon={Gauge} title="No quotas">
        No limit is set for any user, client id or address.
      </EmptyState>
    }
  />
);
