import { useEffect, useEffectEvent, type ReactNode } from 'react';
import type { ChangeInput, ChangeRecord } from '../../shared/contract/changes.ts';
import { FullModeNotice } from '../act/FullModeNotice.tsx';
import { TargetCluster } from '../act/TargetCluster.tsx';
import { useMode } from '../clusters/store.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { Loading } from '../ui/EmptyState.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { useArmed } from '../ui/use-armed.ts';
import { Diff, PlanView } from './PlanView.tsx';
import { useChange, type Wanted } from './use-change.ts';

export interface ChangeProps {
  cluster: string;
  onDone?: ((record: ChangeRecord) => void) | undefined;
  onClose: () => void;
}

type ChangeDialogProps = ChangeProps &
  Wanted & {
    title: string;
    /** False while the form lacks something. */
    ready?: boolean;
    /** The form. Without one, the dialog opens on the plan. */
    children?: ReactNode;
  };

function announce(record: ChangeRecord): void {
  const { detail, sharing, sharingProblem, noUndo } = record;
  showToast({
    tone: sharingProblem ? 'warning' : 'ok',
    title: `Done: ${detail}`,
    detail:
      sharing === 'published'
        ? undefined
        : `The team has not been told yet. ${sharingProblem?.message ?? ''}`,
    action: noUndo === null ? { label: 'Undo…', run: () => openUndo(record) } : undefined,
  });
}

/** Every change to a cluster goes through this: a form, its plan, and then what became of it. */
export function ChangeDialog(props: ChangeDialogProps) {
  const { title, cluster, ready = true, children, onDone, onClose } = props;
  const { state, preview, apply, back } = useChange(cluster);
  const mode = useMode(cluster);
  const plan = 'plan' in state ? state.plan : null;
  const problem = state.step === 'form' ? state.problem : undefined;
  const overwrites = problem?.code === 'changed-since';

  const open = useEffectEvent(() => !children && void preview(props));
  useEffect(() => void open(), []);
  const isArmed = useArmed(plan);

  const isOver = state.step === 'ended' || plan?.steps.length === 0;
  async function submit(): Promise<void> {
    if (isOver) return onClose();
    if (!plan) return preview(props, overwrites);
    const record = await apply(plan);
    if (record?.outcome !== 'done') return;
    announce(record);
    onClose();
    onDone?.(record);
  }

  const goesBack = Boolean(children) && state.step === 'plan';
  const editing = state.step === 'form' || state.step === 'planning';
  return (
    <Dialog
      title={plan?.title ?? title}
      description={<TargetCluster name={cluster} />}
      submitLabel={
        isOver
          ? 'Close'
          : plan
            ? 'Apply'
            : overwrites
              ? 'Preview all the same'
              : children || !problem
                ? 'Preview'
                : 'Plan again'
      }
      cancelLabel={state.step === 'ended' || state.step === 'applying' ? null : goesBack ? 'Back' : 'Cancel'}
      danger={!isOver && Boolean(plan?.confirm)}
      typeToConfirm={plan?.confirm ?? undefined}
      canSubmit={isOver || (plan ? mode === 'full' && isArmed : state.step === 'form' && ready)}
      onSubmit={submit}
      // What has been sent cannot be stopped, and its outcome must be seen.
      onClose={state.step === 'applying' ? () => {} : goesBack ? back : onClose}
    >
      <div className="change stack">
        {editing && children && (
          <fieldset className="act-form stack" disabled={state.step === 'planning'}>
            {children}
          </fieldset>
        )}
        {state.step === 'planning' && !children && <Loading>Reading the cluster…</Loading>}
        {problem && <ProblemNotice problem={problem} />}
        {plan && <PlanView plan={plan} />}
        {plan && !isOver && <FullModeNotice cluster={cluster}>Applying needs full mode.</FullModeNotice>}
        {state.step === 'ended' && <Outcome record={state.record} />}
      </div>
    </Dialog>
  );
}

export const Outcome = ({ record: { problem, outcome, steps } }: { record: ChangeRecord }) => (
  <>
    {problem && <ProblemNotice problem={problem} tone={outcome === 'failed' ? 'danger' : 'warning'} />}
    {steps.length > 0 && <Diff steps={steps} />}
  </>
);

/** For a change that needs no form. */
export const openChange = (
  title: string,
  cluster: string,
  change: ChangeInput,
  onDone?: ChangeProps['onDone'],
): void => openDialog((close) => <ChangeDialog {...{ title, cluster, change, onDone }} onClose={close} />);

export const openUndo = ({ id, cluster, detail }: ChangeRecord, onDone?: ChangeProps['onDone']): void =>
  openDialog((close) => (
    <ChangeDialog title={`Undo: ${detail}`} cluster={cluster} undo={id} onDone={onDone} onClose={close} />
  ));
