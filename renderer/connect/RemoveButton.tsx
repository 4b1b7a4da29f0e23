import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { plural } from '../../shared/format.ts';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { navigate, renameInHistory } from '../shell/navigation.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { showToast } from '../ui/Toasts.tsx';

function RemoveDialog({ cluster, onClose }: { cluster: string; onClose: () => void }) {
  const unpublished = useQuery('clusters.unpublished', { cluster });
  const [refusal, setRefusal] = useState<Problem | null>(null);
  const problem = refusal ?? unpublished.problem;
  const edits = unpublished.data?.unpublishedEdits;

  async function remove() {
    const reply = await api.call('clusters.remove', { cluster });
    if (!reply.ok) return setRefusal(reply.problem);
    renameInHistory(cluster, null);
    navigate({ page: 'topics' }, { replace: true });
    showToast({ tone: 'ok', title: `Removed ${cluster}.` });
  }

  return (
    <Dialog
      title={`Remove ${cluster}?`}
      description="This computer forgets the connection, its cache and the secrets that you typed. The cluster and your files are not touched."
      submitLabel="Remove"
      danger
      typeToConfirm={cluster}
      canSubmit={edits !== undefined}
      onSubmit={remove}
      onClose={onClose}
    >
      {!!edits && (
        <Notice tone="warning" title={`${plural(edits, 'edit has', 'edits have')} not been published.`}>
          Unpublished edits stay on this computer, and reach your team only if you add the cluster again.
        </Notice>
      )}
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

export function RemoveButton({ cluster }: { cluster: string }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button variant="ghost" icon={Trash2} onClick={() => setAsking(true)}>
        Remove…
      </Button>
      {asking && <RemoveDialog cluster={cluster} onClose={() => setAsking(false)} />}
    </>
  );
}
