import { ArrowRight, CircleCheck, RotateCw } from 'lucide-react';
import { useState } from 'react';
import type { ImportChange, ImportPlan } from '../../shared/contract/transfer.ts';
import type { FileTicket } from '../../shared/desktop.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { describeChange, describePlan } from '../../shared/wording/glossary.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { Tag } from '../metadata/labels.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Loading, ProblemState } from '../ui/EmptyState.tsx';
import { Switch } from '../ui/inputs.tsx';
import { Card, Scroll, Toolbar } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { reportWithUndo } from './saving.ts';

export interface Importing {
  file: FileTicket;
  replace: boolean;
  /** Absent while the file is being read. */
  reply?: Reply<ImportPlan>;
}

const MAX_BAD_ROWS_SHOWN = 500;
const ACTIONS = { add: ['ok', 'Add'], change: ['warning', 'Replace'], remove: ['danger', 'Remove'] } as const;

function Values({ change }: { change: ImportChange }) {
  const { what, before, after } = describeChange(change);
  if (what === 'tag') return <Tag tag={before ?? after ?? ''} />;
  return (
    <span className="row tight import-values">
      {before !== null && (
        <del className="truncate" title={before}>
          {before}
        </del>
      )}
      {before !== null && after !== null && <ArrowRight aria-label="becomes" />}
      {after !== null && (
        <span className="truncate" title={after}>
          {after}
        </span>
      )}
    </span>
  );
}

const COLUMNS: ArrayColumn<ImportChange>[] = [
  figureColumn('line', 'Line', 64, String),
  textColumn('entity', 'Entity', 'minmax(180px, 1.4fr)'),
  {
    id: 'action',
    header: 'Change',
    width: '90px',
    sortBy: ({ action }) => action,
    cell: ({ action }) => <Badge tone={ACTIONS[action][0]}>{ACTIONS[action][1]}</Badge>,
  },
  {
    id: 'field',
    header: 'Field',
    width: 'minmax(110px, 0.6fr)',
    sortBy: ({ field }) => field,
    cell: (change) => describeChange(change).what,
  },
  {
    id: 'value',
    header: 'Value',
    width: 'minmax(200px, 2.4fr)',
    cell: (change) => <Values change={change} />,
  },
];

const BadRows = ({ badRows }: ImportPlan) => (
  <Scroll>
    <Notice
      tone="danger"
      title={`${plural(badRows.length, 'row is', 'rows are')} bad, so nothing can be imported.`}
    >
      Correct the file, and read it again.
    </Notice>
    <Card>
      <ul className="card-list bad-rows" aria-label="Bad rows">
        {badRows.slice(0, MAX_BAD_ROWS_SHOWN).map(({ line, message, remedy }, at) => (
          <li key={at}>
            <strong className="figure">Line {line}</strong>
            <span className="grow">
              {message} <span className="muted">{remedy}</span>
            </span>
          </li>
        ))}
        {badRows.length > MAX_BAD_ROWS_SHOWN && (
          <li className="muted">and {formatCount(badRows.length - MAX_BAD_ROWS_SHOWN)} more</li>
        )}
      </ul>
    </Card>
  </Scroll>
);

function Outcome({ reply }: Pick<Importing, 'reply'>) {
  if (!reply) return <Loading>Reading the file…</Loading>;
  if (!reply.ok) return <ProblemState problem={reply.problem} />;
  const plan = reply.value;
  if (plan.badRows.length > 0) return <BadRows {...plan} />;
  return (
    <>
      {plan.warnings.map((warning) => (
        <ProblemNotice key={warning.code} banner tone="warning" problem={warning} />
      ))}
      {plan.changes.length === 0 ? (
        <EmptyState icon={CircleCheck} title="Nothing to change">
          The catalog already says all that is in the file’s {plural(plan.rows, 'row')}.
        </EmptyState>
      ) : (
        <>
          <ArrayTable label="Changes" columns={COLUMNS} rows={plan.changes} />
          <p className="footnote">{describePlan(plan)} Nothing changes until you import.</p>
        </>
      )}
    </>
  );
}

interface ImportPreviewProps extends Importing {
  cluster: string;
  onRead: (replace: boolean) => void;
  onClose: () => void;
}

export function ImportPreview({ cluster, file, replace, reply, onRead, onClose }: ImportPreviewProps) {
  const [applying, setApplying] = useState(false);
  const plan =
    reply?.ok && reply.value.badRows.length === 0 && reply.value.changes.length > 0 ? reply.value : null;
  async function apply(): Promise<void> {
    if (!plan) return;
    setApplying(true);
    const result = await api.call('import.apply', {
      cluster,
      file: file.ticket,
      replace,
      digest: plan.digest,
    });
    setApplying(false);
    if (reportWithUndo(cluster, result, `Imported ${plural(plan.changes.length, 'change')}`)) onClose();
    else onRead(replace);
  }
  return (
    <>
      <Toolbar>
        <strong className="truncate">{file.name}</strong>
        <Button small variant="ghost" icon={RotateCw} disabled={applying} onClick={() => onRead(replace)}>
          Read again
        </Button>
        <span className="grow" />
        <Switch checked={replace} onChange={onRead}>
          Replace lists of tags, terms and synonyms
        </Switch>
        <Button disabled={applying} onClick={onClose}>
          Cancel
        </Button>
        <TaskButton variant="primary" disabled={!plan} task={apply}>
          {plan ? `Import ${plural(plan.changes.length, 'change')}` : 'Import'}
        </TaskButton>
      </Toolbar>
      <Outcome reply={reply} />
    </>
  );
}
