import {
  Check,
  Circle,
  CircleCheck,
  CircleHelp,
  CircleMinus,
  CircleStop,
  CircleX,
  Play,
  Square,
  TriangleAlert,
  X,
} from 'lucide-react';
import {
  TEST_STEPS,
  type Finding,
  type Suggestion,
  type TestStep,
  type TestStepName,
} from '../../shared/contract/clusters.ts';
import { formatDuration, plural } from '../../shared/format.ts';
import { Button } from '../ui/Button.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { Spinner } from '../ui/Spinner.tsx';
import { SuggestedCure } from './SuggestedCure.tsx';
import type { TestRun } from './use-connection-test.ts';

const STEP_MARKS = {
  waiting: { icon: Circle, tone: 'neutral', word: 'not run' },
  running: { icon: Spinner, tone: 'accent', word: 'running' },
  stopped: { icon: CircleStop, tone: 'neutral', word: 'stopped' },
  skipped: { icon: CircleMinus, tone: 'neutral', word: 'skipped' },
  ok: { icon: CircleCheck, tone: 'ok', word: 'passed' },
  warning: { icon: TriangleAlert, tone: 'warning', word: 'warning' },
  failed: { icon: CircleX, tone: 'danger', word: 'failed' },
} as const;

const FINDING_MARKS = {
  ok: { icon: Check, tone: 'ok' },
  warning: { icon: TriangleAlert, tone: 'warning' },
  failed: { icon: X, tone: 'danger' },
  unknown: { icon: CircleHelp, tone: 'neutral' },
} as const;

function FindingRow({ label, state, detail, remedy }: Finding) {
  const { icon: Icon, tone } = FINDING_MARKS[state];
  return (
    <li data-tone={tone}>
      <Icon className="toned" role="img" aria-label={state} />
      <div>
        <span>{label}</span> <span className="muted">{detail}</span>
        {remedy && <p>{remedy}</p>}
      </div>
    </li>
  );
}

interface StepRowProps {
  name: TestStepName;
  step: TestStep | undefined;
  isLive: boolean;
  /** Null once the settings are no longer those that were tested. */
  onAccept: ((suggestion: Suggestion) => void) | null;
}

function StepRow({ name, step, isLive, onAccept }: StepRowProps) {
  const suggestion = step?.suggestion;
  const state = step?.state === 'running' && !isLive ? 'stopped' : (step?.state ?? 'waiting');
  const { icon: Icon, tone, word } = STEP_MARKS[state];
  const isTimed = step && step.elapsedMs > 0 && state !== 'skipped';
  return (
    <li data-state={state} data-tone={tone} aria-label={`${TEST_STEPS[name]}: ${word}`}>
      <Icon />
      <div>
        <div className="row">
          <span className="grow step-name">{TEST_STEPS[name]}</span>
          {isTimed && <span className="muted figure">{formatDuration(step.elapsedMs)}</span>}
        </div>
        {step?.problem ? <ProblemNotice problem={step.problem} /> : <p>{step?.summary}</p>}
        {step && step.findings.length > 0 && (
          <ul className="findings">
            {step.findings.map((finding) => (
              <FindingRow key={finding.label} {...finding} />
            ))}
          </ul>
        )}
        {suggestion && onAccept && (
          <SuggestedCure suggestion={suggestion} onAccept={() => onAccept(suggestion)} />
        )}
      </div>
    </li>
  );
}

function Verdict({ run, isOutdated }: { run: TestRun | null; isOutdated: boolean }) {
  if (!run || run.state === 'running')
    return <p className="muted">Checks each step from here to the brokers, and writes nothing.</p>;
  if (isOutdated) return <Notice title="The settings have changed since this test." />;
  if (run.problem) return <ProblemNotice problem={run.problem} />;
  if (run.state === 'stopped') return <Notice title="The test was stopped." />;
  const steps = Object.values(run.steps);
  const failed = steps.find(({ state }) => state === 'failed');
  if (failed) return <Notice tone="danger" title={`Failed at: ${TEST_STEPS[failed.step]}.`} />;
  const warnings = steps
    .flatMap(({ findings }) => findings)
    .filter(({ state }) => state === 'warning').length;
  if (warnings > 0)
    return <Notice tone="warning" title={`The connection works, with ${plural(warnings, 'warning')}.`} />;
  return <Notice tone="ok" title="The connection works." />;
}

interface TestPanelProps {
  run: TestRun | null;
  isOutdated: boolean;
  steps: TestStepName[];
  onAccept: (suggestion: Suggestion) => void;
  onTest: () => void;
  onStop: () => void;
}

export function TestPanel({ run, isOutdated, steps, onAccept, onTest, onStop }: TestPanelProps) {
  const isLive = run?.state === 'running';
  return (
    <SidePanel className="side-panel test-panel" kind="test" label="Connection test" tabIndex={0}>
      <header className="row">
        <h2 className="grow">Connection test</h2>
        <Button icon={isLive ? Square : Play} onClick={isLive ? onStop : onTest}>
          {isLive ? 'Stop' : 'Test'}
        </Button>
      </header>
      <div className="verdict">
        <Verdict run={run} isOutdated={isOutdated} />
      </div>
      <ol className="steps">
        {steps.map((name) => (
          <StepRow
            key={name}
            name={name}
            step={run?.steps[name]}
            isLive={isLive}
            onAccept={isOutdated ? null : onAccept}
          />
        ))}
      </ol>
    </SidePanel>
  );
}
