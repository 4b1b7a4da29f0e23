import { useEffect, useState } from 'react';
import type { Input } from '../../shared/contract/index.ts';
import type { PushPlan, TagChange } from '../../shared/contract/ranger.ts';
import { plural } from '../../shared/format.ts';
import type { Problem, Reply } from '../../shared/problem.ts';
import { describePolicies } from '../../shared/wording/ranger.ts';
import { api } from '../api/client.ts';
import { UnlockButton } from '../clusters/Unlock.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { textColumn } from '../ui/columns.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/EmptyState.tsx';
import { Switch } from '../ui/inputs.tsx';
import { Card } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { None } from '../ui/values.tsx';
import { patternsOf } from './OptionFields.tsx';
import './ranger.css';

const TYPING_MS = 300;

const COLUMNS: ArrayColumn<TagChange>[] = [
  textColumn('topic', 'Topic', 'minmax(120px, 1.5fr)'),
  {
    ...textColumn('tag', 'Tag', 'minmax(110px, 1fr)'),
    cell: ({ action, tag }) => (
      <Badge tone={action === 'add' ? 'ok' : 'danger'}>
        {action} {tag}
      </Badge>
    ),
  },
  {
    id: 'policies',
    header: 'Policies on that tag',
    width: 'minmax(160px, 2fr)',
    cell: ({ policies }) => (policies.length > 0 ? describePolicies(policies) : <None />),
  },
];

export function PushDialog({ cluster, onClose }: { cluster: string; onClose: () => void }) {
  const [typed, setTyped] = useState('');
  const [fieldTags, setFieldTags] = useState(true);
  const [failure, setFailure] = useState<Problem>();
  const scope = { cluster, tags: patternsOf(typed.split(',')), fieldTags };
  const key = JSON.stringify(scope);
  const [planned, setPlanned] = useState<{ key: string; reply: Reply<PushPlan> }>();
  // A plan asks Ranger, so it is made when the choices settle, and not at every change in the engine.
  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(() => {
      void api
        .call('ranger.planPush', JSON.parse(key) as Input<'ranger.planPush'>)
        .then((reply) => isCurrent && setPlanned({ key, reply }));
    }, TYPING_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key, failure]);
  const reply = planned?.key === key ? planned.reply : undefined;
  const [plan, problem] = reply?.ok ? [reply.value, null] : [null, reply?.problem];

  async function push(): Promise<void> {
    if (!plan) return;
    const pushed = await api.call('ranger.push', { ...scope, fingerprint: plan.fingerprint });
    if (!pushed.ok) return setFailure(pushed.problem);
    showToast({ tone: 'ok', title: `Pushed ${plural(plan.changes.length, 'change')} to ${plan.service}` });
    onClose();
  }

  return (
    <Dialog
      title="Push tags to Ranger"
      description="A tag brings its tag policies into force, so this can change who has access. Others’ tags stay."
      submitLabel="Push"
      canSubmit={Boolean(plan?.changes.length)}
      onSubmit={push}
      onClose={onClose}
    >
      <TextEntry
        label="Tags that may be pushed"
        placeholder="Sensitive ones, and any by which no policy grants access"
        value={typed}
        onChange={setTyped}
      />
      <Switch checked={fieldTags} onChange={setFieldTags}>
        A tag on a field counts for its topic
      </Switch>
      {problem ? (
        <ProblemNotice problem={problem} />
      ) : !plan ? (
        <Loading>Reading Ranger’s tags…</Loading>
      ) : plan.changes.length > 0 ? (
        <div className="ranger-changes">
          <Card>
            <ArrayTable label="Changes" columns={COLUMNS} rows={plan.changes} maxRows={8} />
          </Card>
        </div>
      ) : (
        <Notice tone="ok" title={`${plan.service} has these tags already.`} />
      )}
      {plan?.warnings.map((warning) => (
        <Notice key={warning} tone="warning" title="">
          {warning}
        </Notice>
      ))}
      {failure && (
        <ProblemNotice
          problem={failure}
          action={failure.code === 'mode' && <UnlockButton small cluster={cluster} />}
        />
      )}
    </Dialog>
  );
}
