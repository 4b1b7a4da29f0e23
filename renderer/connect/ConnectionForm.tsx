import { useEffect, useRef, useState } from 'react';
import {
  describeSecurity,
  testStepsOf,
  type Cluster,
  type ClusterSettings,
  type Suggestion,
} from '../../shared/contract/clusters.ts';
import { editsLeftBehind } from '../../shared/wording/edit-warnings.ts';
import type { Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { showProblem } from '../ui/Toasts.tsx';
import { settingsOf } from './draft-settings.ts';
import type { Draft, Errors } from './draft.ts';
import { GovernanceFields, IdentityFields, ModeFields } from './GeneralFields.tsx';
import { LoginFields } from './LoginFields.tsx';
import { RegistryFields, SamplingFields } from './RegistryFields.tsx';
import { accepting } from './route-draft.ts';
import { RouteFields } from './RouteFields.tsx';
import { EncryptionFields } from './SecurityFields.tsx';
import { TestPanel } from './TestPanel.tsx';
import { isOutdated, useConnectionTest } from './use-connection-test.ts';
import type { Imported } from './use-import.ts';

/** The engine's refusals that are about one field. */
const FIELD_OF_PROBLEM: Record<string, keyof Errors> = {
  'name-taken': 'name',
  'bad-address': 'bootstrap',
  'region-missing': 'awsRegion',
};

function ImportReport({ config, fileName }: Imported) {
  return (
    <>
      <Notice
        tone="ok"
        title={`Read ${fileName ?? 'the pasted config'}: ${describeSecurity(config.security)}.`}
      >
        {config.bootstrap.length === 0 && 'It names no broker. '}
        {config.ignored.length > 0 && `Not used: ${config.ignored.join(', ')}.`}
      </Notice>
      {config.warnings.map((warning) => (
        <ProblemNotice key={warning.message} tone="warning" problem={warning} />
      ))}
    </>
  );
}

/** Asked once: a locked keychain may prompt at each question. */
function useHasKeychain(): boolean | undefined {
  const [available, setAvailable] = useState<boolean>();
  useEffect(() => {
    void api.call('clusters.keychain', {}).then((reply) => reply.ok && setAvailable(reply.value.available));
  }, []);
  return available;
}

interface ConnectionFormProps {
  draft: Draft;
  saved: Cluster | undefined;
  others: Cluster[];
  imported: Imported | null;
  importProblem: Problem | null;
  onChange: (changes: Partial<Draft>) => void;
  onSaved: (cluster: Cluster) => void;
  onCancel: () => void;
}

export function ConnectionForm(props: ConnectionFormProps) {
  const { draft, saved, others, imported, importProblem, onChange, onSaved, onCancel } = props;
  const element = useRef<HTMLFormElement>(null);
  const test = useConnectionTest(saved?.name);
  const hasKeychain = useHasKeychain();
  const [failedAttempts, setFailedAttempts] = useState(0);
  const [refusal, setRefusal] = useState<{ of: Draft; problem: Problem } | null>(null);
  const [saving, setSaving] = useState(false);

  useEffect(
    () => element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus(),
    [failedAttempts],
  );
  useEffect(() => void element.current?.firstElementChild?.scrollTo(0, 0), [imported, importProblem]);

  const { settings, errors: mistakes } = settingsOf(draft);
  const problem = refusal?.of === draft ? refusal.problem : null;
  const refusedField = problem && FIELD_OF_PROBLEM[problem.code];
  const errors: Errors = {
    ...(failedAttempts > 0 && mistakes),
    ...(refusedField && { [refusedField]: `${problem.message} ${problem.remedy}` }),
  };

  async function attempt(action: (settings: ClusterSettings) => Promise<Problem | null>) {
    const problem = settings && (await action(settings));
    setRefusal(problem && { of: draft, problem });
    if (!settings || problem) setFailedAttempts((count) => count + 1);
  }

  async function save(settings: ClusterSettings): Promise<Problem | null> {
    setSaving(true);
    const before = saved && (await api.call('governance.status', { cluster: saved.name }));
    const reply = await (saved
      ? api.call('clusters.update', { cluster: saved.name, changes: settings })
      : api.call('clusters.add', settings));
    setSaving(false);
    if (!reply.ok) return reply.problem;
    const [workspace] = before?.ok ? before.value : [];
    const left = saved && workspace && editsLeftBehind(workspace, saved, reply.value);
    if (left) showProblem(left);
    onSaved(reply.value);
    return null;
  }

  function accept(suggestion: Suggestion) {
    const changes = accepting(suggestion, draft);
    onChange(changes);
    const cured = settingsOf({ ...draft, ...changes }).settings;
    if (cured) void test.start(cured);
  }

  const form = { draft, errors, change: onChange };
  const secrets = { ...form, saved, hasKeychain };
  return (
    <div className="split">
      <form
        ref={element}
        className="connection-form"
        aria-label="Connection"
        onSubmit={(event) => {
          event.preventDefault();
          if (!saving) void attempt(save);
        }}
      >
        <div className="connection-fields">
          {importProblem ? (
            <ProblemNotice problem={importProblem} />
          ) : (
            imported && <ImportReport {...imported} />
          )}
          <IdentityFields {...form} others={others} />
          <EncryptionFields {...secrets} />
          <LoginFields {...secrets} />
          <RouteFields {...secrets} />
          <ModeFields {...form} />
          <GovernanceFields {...form} others={others} />
          <RegistryFields {...secrets} />
          <SamplingFields {...form} />
        </div>
        <footer className="stack">
          {problem && !refusedField && problem !== test.run?.problem && <ProblemNotice problem={problem} />}
          <div className="row">
            <span className="grow" />
            <Button onClick={onCancel}>Cancel</Button>
            <Button type="submit" variant="primary" busy={saving}>
              {saved ? 'Save' : 'Connect'}
            </Button>
          </div>
        </footer>
      </form>
      <TestPanel
        run={test.run}
        isOutdated={test.run !== null && isOutdated(test.run, settings)}
        steps={testStepsOf({
          registry: draft.registryUrl.trim() !== '',
          tunnel: draft.tunnel !== 'none',
          mechanism: draft.mechanism,
        })}
        onAccept={accept}
        onTest={() => void attempt(test.start)}
        onStop={test.stop}
      />
    </div>
  );
}
