import { useCluster } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

/** Shown unless the connection may change its cluster. */
export function FullModeNotice({ cluster, children }: { cluster: string; children: string }) {
  const mode = useCluster(cluster)?.mode;
  if (mode === 'full') return null;
  return (
    <Notice
      title={`${cluster} is in ${mode} mode.`}
      action={
        <Button small onClick={() => navigate({ page: 'connect', cluster })}>
          Edit connection
        </Button>
      }
    >
      {children}
    </Notice>
  );
}
