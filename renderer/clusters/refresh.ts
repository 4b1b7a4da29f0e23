import { api } from '../api/client.ts';
import { showProblem } from '../ui/Toasts.tsx';

/** Without a name, every cluster. What fails on a cluster shows in its status, not here. */
export async function refresh(cluster?: string): Promise<void> {
  const reply = await api.call('sync.run', { cluster });
  if (!reply.ok && reply.problem.code !== 'stopped') showProblem(reply.problem);
}

export const stopRefresh = (cluster?: string) => void api.call('sync.stop', { cluster });
