import { FlaskConical } from 'lucide-react';
import { useState } from 'react';
import type { CheckStatus } from '../../shared/contract/quality.ts';
import { attempt, unwrap, type Problem } from '../../shared/problem.ts';
import { usualName, type Check } from '../../shared/metadata/quality-checks.ts';
import { STATE_LABELS, titleOf } from '../../shared/wording/quality.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { useRun } from '../api/use-run.ts';
import { report, undoDecisions } from '../metadata/edit.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Switch } from '../ui/inputs.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { CheckFields } from './CheckFields.tsx';
import { checkOf, draftOf, type Draft } from './draft.ts';
import { LOOKS } from './labels.tsx';

interface CheckDialogProps {
  cluster: string;
  topic: string;
  /** All that the topic has. */
  checks: CheckStatus[];
  editing?: CheckStatus;
  onSaved: () => void;
  onClose: () => void;
}

/** A new check never takes another's place unseen. */
function freeName(check: Check, checks: CheckStatus[]): string {
  const taken = new Set(checks.filter(({ policy }) => policy === null).map(({ name }) => name));
  let name = usualName(check);
  for (let count = 2; taken.has(name); count++) name = `${usualName(check)}-${count}`;
  return name;
}

export function CheckDialog({ cluster, topic, checks, editing, onSaved, onClose }: CheckDialogProps) {
  const hasFreshness = checks.some(({ check }) => check?.kind === 'freshness');
  const [draft, setDraft] = useState(
    draftOf(editing?.check ?? { kind: hasFreshness ? 'not-null' : 'freshness' }),
  );
  const [unmask, setUnmask] = useState(editing?.approved ?? false);
  const [problem, setProblem] = useState<Problem>();
  /** The result on show belongs to these settings. */
  const [tried, setTried] = useState<{ draft: Draft; unmask: boolean }>();
  const trial = useRun<'quality.try'>();
  const { data: known } = useQuery('fields.list', { cluster, topic });
  const { data: masks } = useQuery('masks.list', { cluster, topic });
  const readsRecords = draft.kind !== 'freshness' && draft.kind !== 'volume';
  const mayBeMasked =
    readsRecords && Boolean(masks?.masks.length || unmask || trial.latest?.masked || editing?.result?.masked);
  const isTried = tried?.draft === draft && tried.unmask === unmask;

  async function withCheck(work: (check: Check) => Promise<void>): Promise<void> {
    setProblem(undefined);
    const reply = await attempt(() => work(checkOf(draft)));
    if (!reply.ok) setProblem(reply.problem);
  }
  const tryIt = () =>
    withCheck((check) => {
      setTried({ draft, unmask });
      return trial.start('quality.try', { cluster, topic, check, unmask });
    });
  const save = () =>
    withCheck(async (check) => {
      const name = editing?.name ?? freeName(check, checks);
      const value = unwrap(await api.call('quality.save', { cluster, topic, check, name, unmask }));
      report({ ok: true, value }, `Saved the check ${name}`, (events) => void undoDecisions(events, cluster));
      onSaved();
      onClose();
    });

  const failure = problem ?? (isTried ? trial.problem : undefined);
  return (
    <Dialog
      title={editing ? 'Edit the check' : `Add a check to ${topic}`}
      description={
        editing
          ? `${titleOf(editing)}. The team shares it.`
          : 'The team shares it, and its latest result. No value from a record is kept.'
      }
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <CheckFields
        draft={draft}
        onChange={setDraft}
        fields={known?.fields}
        fixedKind={Boolean(editing?.check)}
      />
      {mayBeMasked && (
        <Switch checked={unmask} onChange={setUnmask}>
          Let it read masked fields on this computer
        </Switch>
      )}
      <div className="row">
        <Button icon={FlaskConical} busy={trial.running} onClick={() => void tryIt()}>
          Try it
        </Button>
        {trial.running && <Button onClick={trial.stop}>Stop</Button>}
      </div>
      {failure && <ProblemNotice problem={failure} />}
      {isTried && trial.latest && (
        <Notice {...LOOKS[trial.latest.state]} title={`${STATE_LABELS[trial.latest.state]}.`}>
          {trial.latest.reason}
        </Notice>
      )}
    </Dialog>
  );
}
