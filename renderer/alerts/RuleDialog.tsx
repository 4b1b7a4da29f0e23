import { useState } from 'react';
import {
  ALERT_KINDS,
  describeCoverage,
  parseSpan,
  parseThreshold,
  spanText,
} from '../../shared/wording/alert.ts';
import { AlertKind, USUAL_CLEAR_MS, USUAL_FOR_MS, type AlertRule } from '../../shared/contract/alerts.ts';
import { attempt, unwrap, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { ClusterSelect } from '../clusters/ClusterSelect.tsx';
import { useClusters } from '../clusters/store.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Select } from '../ui/inputs.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { showToast } from '../ui/Toasts.tsx';

const KINDS = AlertKind.options.map((value) => ({ value, label: ALERT_KINDS[value].label }));
const LIMITS = {
  records: { label: 'More records than', example: '10000' },
  time: { label: 'Longer than', example: '15 min' },
};

function limitText({ kind, threshold }: Partial<AlertRule>): string {
  if (!kind || threshold == null) return '';
  return ALERT_KINDS[kind].threshold === 'time' ? spanText(threshold) : String(threshold);
}

/** With an id it edits that rule. Otherwise `rule` is where a new one starts from. */
export function RuleDialog({ rule, onClose }: { rule: Partial<AlertRule>; onClose: () => void }) {
  const clusters = useClusters((state) => state.clusters) ?? [];
  const [cluster, setCluster] = useState(rule.cluster ?? clusters[0]?.name ?? '');
  const [kind, setKind] = useState(rule.kind ?? 'lag');
  const [target, setTarget] = useState(rule.target ?? '');
  const [limit, setLimit] = useState(limitText(rule));
  const [lasting, setLasting] = useState(spanText(rule.forMs ?? USUAL_FOR_MS));
  const [clearing, setClearing] = useState(spanText(rule.clearMs ?? USUAL_CLEAR_MS));
  const [problem, setProblem] = useState<Problem>();
  const { covers, threshold } = ALERT_KINDS[kind];

  async function save(): Promise<void> {
    const reply = await attempt(async () => {
      const settings = {
        target: (covers && target.trim()) || '*',
        threshold: threshold && parseThreshold(kind, limit),
        forMs: kind === 'silence' ? undefined : parseSpan(lasting),
        clearMs: parseSpan(clearing),
      };
      return unwrap(
        await (rule.id === undefined
          ? api.call('alerts.add', { cluster, kind, ...settings })
          : api.call('alerts.edit', { id: rule.id, ...settings })),
      );
    });
    if (!reply.ok) return setProblem(reply.problem);
    showToast({ tone: 'ok', title: 'The rule is saved.', detail: describeCoverage(reply.value) });
    onClose();
  }

  return (
    <Dialog
      title={
        rule.id === undefined
          ? 'Add an alert rule'
          : `Edit the rule on ${ALERT_KINDS[kind].label.toLowerCase()}`
      }
      description="It is kept on this laptop, and checked while Headwater is open. Each incident raises one notification."
      submitLabel="Save"
      canSubmit={!threshold || limit.trim() !== ''}
      onSubmit={save}
      onClose={onClose}
    >
      {rule.id === undefined && (
        <div className="row">
          <Select label="Alert on" value={kind} onChange={setKind} options={KINDS} />
          <ClusterSelect value={cluster} onChange={setCluster} />
        </div>
      )}
      {covers && (
        <TextEntry
          label={`Which ${covers}`}
          hint={`A name, or a pattern such as payments*. Empty is every ${covers}.`}
          placeholder="*"
          value={target}
          onChange={setTarget}
        />
      )}
      {threshold && (
        <TextEntry
          label={LIMITS[threshold].label}
          placeholder={LIMITS[threshold].example}
          autoFocus={rule.target !== undefined}
          value={limit}
          onChange={setLimit}
        />
      )}
      <div className="field-pairs">
        {kind !== 'silence' && (
          <TextEntry label="Open after" hint="How long it must last." value={lasting} onChange={setLasting} />
        )}
        <TextEntry
          label="Close after"
          hint="How long all must be well."
          value={clearing}
          onChange={setClearing}
        />
      </div>
      {problem && <ProblemNotice problem={problem} />}
    </Dialog>
  );
}
