import { useEffect, useEffectEvent, type ReactNode } from 'react';
import type { Input } from '../../shared/contract/index.ts';
import type { WriteStatus } from '../../shared/contract/produce.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { describeOffsets } from '../../shared/wording/write-report.ts';
import { useMode } from '../clusters/store.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { useArmed } from '../ui/use-armed.ts';
import { FullModeNotice } from './FullModeNotice.tsx';
import { PlanView, ResultView } from './PlanView.tsx';
import { Progress } from './Progress.tsx';
import { TargetCluster } from './TargetCluster.tsx';
import { useWrite } from './use-write.ts';

interface WriteDialogProps {
  title: string;
  cluster: string;
  /** Null while the form lacks something. */
  request: Input<'produce.plan'> | null;
  /** The form. Without one, the dialog opens on the preview. */
  children?: ReactNode;
  onWritten?: () => void;
  onClose: () => void;
}

function announce({ written, partitions }: WriteStatus): void {
  const [only] = partitions;
  const topics = [...new Set(partitions.map(({ topic }) => topic))].join(', ');
  const detail =
    only && partitions.length === 1
      ? `Partition ${only.partition}, ${written === 1 ? 'offset' : 'offsets'} ${describeOffsets(only)}`
      : plural(partitions.length, 'partition');
  showToast({ tone: 'ok', title: `Wrote ${plural(written, 'record')} to ${topics}`, detail });
}

export function WriteDialog({ title, cluster, request, children, onWritten, onClose }: WriteDialogProps) {
  const { state, preview, write, back } = useWrite();
  const mode = useMode(cluster);
  const plan = state.step === 'preview' ? state.plan : null;
  const open = useEffectEvent(() => !children && request && void preview(request));
  useEffect(() => void open(), []);
  const isArmed = useArmed(plan);

  async function submit(): Promise<void> {
    if (state.step === 'ended') return onClose();
    if (!plan) return request ? preview(request) : undefined;
    const status = await write(plan);
    if (status?.state !== 'done') return;
    announce(status);
    onWritten?.();
    onClose();
  }

  const editing = state.step === 'form' || state.step === 'planning';
  const closes = state.step === 'form' || state.step === 'ended' || (!children && state.step !== 'writing');
  return (
    <Dialog
      title={title}
      description={<TargetCluster name={cluster} />}
      submitLabel={
        editing
          ? 'Preview'
          : state.step === 'ended'
            ? 'Close'
            : `Write ${plural(state.plan.records, 'record')}`
      }
      cancelLabel={state.step === 'ended' ? null : closes ? 'Cancel' : plan ? 'Back' : 'Stop'}
      canSubmit={
        plan
          ? mode === 'full' && plan.records > 0 && isArmed
          : state.step === 'ended' || (state.step === 'form' && request !== null)
      }
      onSubmit={submit}
      onClose={closes ? onClose : back}
    >
      <FullModeNotice cluster={cluster}>You can preview. To write, change its mode to full.</FullModeNotice>
      {editing && children && (
        <fieldset className="act-form stack" disabled={state.step === 'planning'}>
          {children}
        </fieldset>
      )}
      {state.step === 'form' && state.problem && <ProblemNotice problem={state.problem} />}
      {state.step === 'planning' && (
        <Progress fraction={null}>Checked {plural(state.records, 'record')}</Progress>
      )}
      {'plan' in state && <PlanView plan={state.plan} />}
      {state.step === 'writing' && (
        <Progress fraction={state.written / state.plan.records}>
          Wrote {formatCount(state.written)} of {formatCount(state.plan.records)}
        </Progress>
      )}
      {state.step === 'ended' && <ResultView status={state.status} />}
    </Dialog>
  );
}
