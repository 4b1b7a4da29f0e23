import { useMode } from '../clusters/store.ts';
import { UnlockButton } from '../clusters/Unlock.tsx';
import { navigate } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { closeDialog } from '../ui/DialogHost.tsx';
import { Notice } from '../ui/Notice.tsx';

/** Shown unless the connection may change its cluster. */
export function FullModeNotice({ cluster, children }: { cluster: string; children: string }) {
  const mode = useMode(cluster);
  if (mode === 'full') return null;
  function edit(): void {
    closeDialog();
    navigate({ page: 'connect', cluster });
  }
  return (
    <Notice
      title={`${cluster} is in ${mode} mode.`}
      action={
        <span className="row tight">
          <UnlockButton small cluster={cluster} />
          <Button small onClick={edit}>
            Edit connection
          </Button>
        </span>
      }
    >
      {children}
    </Notice>
  );
}
