import { useState } from 'react';
import type { Problem } from '../../shared/problem.ts';
import { adoptionEffects } from '../../shared/wording/adoption.ts';
import { api } from '../api/client.ts';
import type { Replacement } from '../../shared/contract/clusters.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { showProblem, showToast } from '../ui/Toasts.tsx';
import { refresh } from './refresh.ts';

function AdoptDialog({
  cluster,
  found,
  onClose,
}: {
  cluster: string;
  found: Replacement;
  onClose: () => void;
}) {
  const [problem, setProblem] = useState<Problem | null>(null);

  async function adopt() {
    const reply = await api.call('clusters.adopt', { cluster, clusterId: found.clusterId });
    if (!reply.ok) return setProblem(reply.problem);
    showToast({ tone: 'ok', title: `${cluster} now means the new cluster.` });
    onClose();
  }

  return (
    <Dialog
      title={`Use the new cluster as ${cluster}?`}
      description={`Its id is ${found.clusterId}. Do this only if the old cluster was replaced.`}
      submitLabel="Use the new cluster"
      danger
      typeToConfirm={cluster}
      onSubmit={adopt}
      onClose={onClose}
    >
      {adoptionEffects(found).map((effect) => (
        <p key={effect}>{effect}</p>
      ))}
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}

/** For a connection whose address has come to lead to another cluster. */
export function AdoptButton({ cluster }: { cluster: string }) {
  const [found, setFound] = useState<Replacement | 'asking' | null>(null);

  async function ask() {
    setFound('asking');
    const reply = await api.call('clusters.replacement', { cluster });
    setFound(reply.ok ? reply.value : null);
    if (reply.ok) return;
    if (reply.problem.code === 'same-cluster') await refresh(cluster);
    else showProblem(reply.problem);
  }

  return (
    <>
      <Button small busy={found === 'asking'} onClick={() => void ask()}>
        Use the new cluster…
      </Button>
      {found && found !== 'asking' && (
        <AdoptDialog cluster={cluster} found={found} onClose={() => setFound(null)} />
      )}
    </>
  );
}
