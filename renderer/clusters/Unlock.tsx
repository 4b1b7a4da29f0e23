import { Lock, LockOpen } from 'lucide-react';
import { act } from '../api/act.ts';
import { TaskButton } from '../ui/TaskButton.tsx';
import { useCluster, useUnlockedUntil } from './store.ts';

const UNLOCK_MINUTES = 15;

/** Only a connection in `metadata` mode has one. */
export function UnlockButton({ cluster, small }: { cluster: string; small?: boolean }) {
  const { mode, recording } = useCluster(cluster) ?? {};
  const isUnlocked = useUnlockedUntil(cluster) !== undefined;
  if (mode !== 'metadata' || recording) return null;
  return (
    <TaskButton
      small={small}
      icon={isUnlocked ? Lock : LockOpen}
      task={() => act('clusters.unlock', { cluster, minutes: isUnlocked ? 0 : UNLOCK_MINUTES })}
    >
      {isUnlocked ? 'Lock now' : `Unlock for ${UNLOCK_MINUTES} min`}
    </TaskButton>
  );
}
