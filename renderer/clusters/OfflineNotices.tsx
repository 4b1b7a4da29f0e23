import { CloudOff } from 'lucide-react';
import type { ClusterSummary } from '../../shared/contract/discovery.ts';
import { navigate, type Route } from '../shell/navigation.ts';
import { Banners } from '../ui/Banners.tsx';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { AdoptButton } from './AdoptButton.tsx';
import { useClusters, useStatuses } from './store.ts';

function NotConnected({ cluster, problem, syncedAt }: ClusterSummary) {
  const check = (
    <Button small onClick={() => navigate({ page: 'connect', cluster })}>
      Check connection
    </Button>
  );
  const action = (
    <>
      {check}
      {problem?.code === 'cluster-changed' && <AdoptButton cluster={cluster} />}
    </>
  );
  const title = (
    <>
      {cluster} is not connected.{' '}
      {syncedAt && (
        <>
          This is what it showed <Age time={syncedAt} />.
        </>
      )}
    </>
  );
  return (
    <Notice banner tone="danger" icon={CloudOff} action={action} title={title}>
      {problem?.message} {problem?.remedy}
    </Notice>
  );
}

const clusterOf = (route: Route) =>
  route.page === 'lineage' ? route.focus?.cluster : 'cluster' in route ? route.cluster : undefined;

/** Above every page, so that none can pass off what is cached as current. */
export function OfflineNotices({ route }: { route: Route }) {
  const scope = useClusters((state) => state.scope);
  const down = useStatuses(clusterOf(route) ?? scope).filter(({ problem }) => problem);
  if (route.page === 'connect') return null;
  const banners = down.map((status) => <NotConnected key={status.cluster} {...status} />);
  return <Banners banners={banners} what="clusters that are not connected" />;
}
