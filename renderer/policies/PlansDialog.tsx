import { useEffect, useEffectEvent, useState } from 'react';
import type { Plan } from '../../shared/contract/changes.ts';
import type { Basis, DryRun } from '../../shared/contract/policies.ts';
import { plural } from '../../shared/format.ts';
import type { Problem, Reply } from '../../shared/problem.ts';
import { FullModeNotice } from '../act/FullModeNotice.tsx';
import { TargetCluster } from '../act/TargetCluster.tsx';
import { api } from '../api/client.ts';
import { useMode } from '../clusters/store.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Loading } from '../ui/EmptyState.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { useArmed } from '../ui/use-armed.ts';
import { DryRunView } from './DryRunView.tsx';

interface Asked {
  cluster: string;
  name: string;
  of: Basis;
}

const TITLES: Record<Basis, string> = {
  approved: 'Plan of',
  latest: 'Dry run of',
  withdraw: 'Withdraw the changes of',
};

function PlansDialog({ cluster, name, of, onClose }: Asked & { onClose: () => void }) {
  const [reply, setReply] = useState<Reply<DryRun>>();
  const [setbacks, setSetbacks] = useState<{ plan: Plan; problem: Problem }[]>([]);
  const [applied, setApplied] = useState<number | null>(null);
  const mode = useMode(cluster);
  const plans = reply?.ok && reply.value.applicable ? reply.value.plans : [];
  const isArmed = useArmed(plans[0] ?? null);
  const names = [...new Set(plans.flatMap(({ confirm }) => confirm ?? []))];

  async function plan(): Promise<Reply<DryRun>> {
    setReply(undefined);
    const next = await api.call('policies.plan', { cluster, name, of });
    setReply(next);
    return next;
  }
  const open = useEffectEvent(() => void plan());
  useEffect(() => open(), []);

  async function apply(): Promise<void> {
    const failed = [];
    for (const [at, each] of plans.entries()) {
      setApplied(at);
      const record = await api.call('changes.apply', {
        cluster,
        plan: each.id,
        typed: each.confirm ?? undefined,
      });
      const { problem } = record.ok ? record.value : record;
      if (problem) failed.push({ plan: each, problem });
    }
    setApplied(null);
    setSetbacks(failed);
    const done = plans.length - failed.length;
    if (done > 0) showToast({ tone: 'ok', title: `Applied ${plural(done, 'change')} of ${name}` });
    // One change may lead to another.
    const left = await plan();
    if (failed.length === 0 && left.ok && left.value.plans.length === 0) onClose();
  }

  return (
    <Dialog
      title={`${TITLES[of]} ${name}`}
      description={<TargetCluster name={cluster} />}
      submitLabel={
        plans.length === 0 ? 'Close' : plans.length === 1 ? 'Apply' : `Apply ${plans.length} changes`
      }
      cancelLabel={plans.length === 0 || applied !== null ? null : 'Cancel'}
      danger={names.length > 0}
      typeToConfirm={names.length > 1 ? name : names[0]}
      canSubmit={plans.length === 0 || (mode === 'full' && isArmed)}
      onSubmit={async () => (plans.length === 0 ? onClose() : await apply())}
      onClose={applied === null ? onClose : () => {}}
    >
      <div className="policy-dialog change stack">
        {setbacks.map(({ plan: { id, title }, problem }) => (
          <ProblemNotice key={id} problem={{ ...problem, message: `${title}: ${problem.message}` }} />
        ))}
        {!reply ? (
          <Loading>Reading the servers…</Loading>
        ) : reply.ok ? (
          <DryRunView dryRun={reply.value} />
        ) : (
          <ProblemNotice problem={reply.problem} />
        )}
        {reply?.ok && of === 'latest' && (
          <p className="soft">This is what it would do once approved. Nothing was changed.</p>
        )}
        {plans.length > 0 && <FullModeNotice cluster={cluster}>Applying needs full mode.</FullModeNotice>}
        {applied !== null && plans.length > 1 && (
          <Notice title={`Applying ${applied + 1} of ${plans.length}…`} />
        )}
      </div>
    </Dialog>
  );
}

export const openPlans = ({ cluster, name }: Omit<Asked, 'of'>, of: Basis): void =>
  openDialog((close) => <PlansDialog cluster={cluster} name={name} of={of} onClose={close} />);
