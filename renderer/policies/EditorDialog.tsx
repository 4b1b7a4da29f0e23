import { useEffect, useRef, useState } from 'react';
import type { DryRun } from '../../shared/contract/policies.ts';
import type { ActionName } from '../../shared/policies/actions.ts';
import { sentenceOf } from '../../shared/policies/definition.ts';
import { problem as problemOf, type Problem, type Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { ClusterSelect } from '../clusters/ClusterSelect.tsx';
import { onDemand } from '../shell/on-demand.tsx';
import { report } from '../metadata/edit.ts';
import { navigate } from '../shell/navigation.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { DryRunView } from './DryRunView.tsx';
import { PolicyForm } from './PolicyForm.tsx';
import { useDraft } from './use-draft.ts';

const YamlEditor = onDemand(async () => (await import('./YamlEditor.tsx')).YamlEditor);

const VIEWS = [
  { value: 'form', label: 'Form' },
  { value: 'yaml', label: 'YAML' },
] as const;

interface EditorDialogProps {
  cluster: string;
  /** Without it, the policy is new. */
  editing?: { name: string; text: string };
  action?: ActionName;
  onClose: () => void;
}

export function EditorDialog({ action = 'grant-access', onClose, ...props }: EditorDialogProps) {
  // As it was opened, so that saving notices a teammate's edit.
  const [editing] = useState(props.editing);
  const [cluster, setCluster] = useState(props.cluster);
  const draft = useDraft(editing?.text, action);
  const { view, text, reply } = draft;
  const [answer, setAnswer] = useState<{ text: string; reply: Reply<DryRun> }>();
  const shown = answer?.text === text ? answer.reply : null;
  const refuse = (problem: Problem) => setAnswer({ text, reply: { ok: false, problem } });
  const mistake = shown?.ok === false ? shown.problem : view === 'yaml' && !reply.ok ? reply.problem : null;

  // Below a tall form, an answer would go unseen.
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (answer) outcome.current?.scrollIntoView({ block: 'nearest' });
  }, [answer]);

  async function save(): Promise<void> {
    if (!reply.ok) return refuse(reply.problem);
    const { name } = reply.value;
    if (editing && name !== editing.name)
      return refuse(
        problemOf('bad-policy', 'A policy keeps its name.', `Call it ${editing.name}, or add a new one.`),
      );
    const saved = await api.call('policies.save', { cluster, text, over: editing?.text ?? null });
    if (!saved.ok) return refuse(saved.problem);
    report(saved, `Saved ${name}`);
    onClose();
    if (!editing) navigate({ page: 'policy', cluster, name });
  }

  return (
    <Dialog
      title={editing ? `Edit ${editing.name}` : 'Add a policy'}
      description="It is shared with the team, and runs only on the computers where its text is approved."
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <div className="policy-dialog change stack">
        <div className="row">
          <Segmented
            label="Write it as"
            options={VIEWS}
            value={view}
            onChange={(next) =>
              draft.show(next) ||
              reply.ok ||
              refuse({ ...reply.problem, remedy: `${reply.problem.remedy} Then the form can show it.` })
            }
          />
          {!editing && <ClusterSelect value={cluster} onChange={setCluster} />}
          <span className="grow" />
          <TaskButton
            task={async () => setAnswer({ text, reply: await api.call('policies.try', { cluster, text }) })}
          >
            Dry run
          </TaskButton>
        </div>
        {view === 'form' ? (
          <PolicyForm cluster={cluster} isNew={!editing} value={draft.form} onChange={draft.setForm} />
        ) : (
          <div className="policy-yaml">
            <YamlEditor initial={text} onChange={draft.setText} problem={mistake} />
          </div>
        )}
        <div ref={outcome} className="stack">
          {mistake ? (
            <ProblemNotice
              problem={
                view === 'form'
                  ? { ...mistake, message: mistake.message.replace(/^Line \d+: /, '') }
                  : mistake
              }
            />
          ) : (
            reply.ok && <Notice title="">{sentenceOf(reply.value)}</Notice>
          )}
          {shown?.ok && <DryRunView dryRun={shown.value} />}
        </div>
      </div>
    </Dialog>
  );
}
