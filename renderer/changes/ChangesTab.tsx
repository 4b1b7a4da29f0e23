import { PenLine } from 'lucide-react';
import { useState } from 'react';
import type { ChangeRecord } from '../../shared/contract/changes.ts';
import { OUTCOME_TONES } from '../activity/outcomes.ts';
import { useQuery } from '../api/use-query.ts';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge, Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { actionsColumn, textColumn } from '../ui/columns.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/DialogHost.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { openUndo, Outcome } from './ChangeDialog.tsx';

const MAX_ROWS = 2000;

const titleOf = ({ detail, action, topic, steps }: ChangeRecord) =>
  steps.length > 0 ? detail : [action, topic, detail].filter(Boolean).join(' · ');

function Details({ record, onClose }: { record: ChangeRecord; onClose: () => void }) {
  const { user, time, cluster, noUndo, sharingProblem } = record;
  return (
    <Dialog
      title={titleOf(record)}
      description={`On ${cluster}, by ${user}, at ${new Date(time).toLocaleString()}.`}
      submitLabel="Close"
      cancelLabel={null}
      onSubmit={async () => onClose()}
      onClose={onClose}
    >
      <div className="change stack">
        <Outcome record={record} />
        {sharingProblem && (
          <ProblemNotice
            tone="warning"
            problem={{
              ...sharingProblem,
              message: `The team has not been told of it yet. ${sharingProblem.message}`,
            }}
          />
        )}
        {noUndo && <p className="soft">It cannot be undone. {noUndo}</p>}
      </div>
    </Dialog>
  );
}

const COLUMNS: ArrayColumn<ChangeRecord>[] = [
  { ...textColumn('time', 'When', '96px'), cell: ({ time }) => <Age time={time} /> },
  textColumn('user', 'Who', '110px'),
  {
    ...textColumn('detail', 'Change', 'minmax(260px, 4fr)'),
    cell: (record) => (
      <span className="row">
        <span className="truncate" title={titleOf(record)}>
          {titleOf(record)}
        </span>
        {record.sharing !== 'published' && (
          <Badge tone={record.sharing === 'blocked' ? 'warning' : 'neutral'}>not shared yet</Badge>
        )}
      </span>
    ),
  },
  {
    ...textColumn('outcome', 'Outcome', '104px'),
    cell: ({ outcome, undoneBy }) => (
      <Status tone={undoneBy ? 'neutral' : OUTCOME_TONES[outcome]}>{undoneBy ? 'undone' : outcome}</Status>
    ),
  },
  actionsColumn(
    84,
    (record) =>
      record.noUndo === null &&
      !record.undoneBy && (
        <Button small onClick={() => openUndo(record)}>
          Undo…
        </Button>
      ),
  ),
];

export function ChangesTab({ cluster }: { cluster: string | undefined }) {
  const { data, problem } = useQuery('changes.list', { cluster, limit: MAX_ROWS });
  const [filter, setFilter] = useState('');
  const several = useHasSeveralClusters();
  if (!data) return <Pending problem={problem} />;
  if (data.length === 0)
    return (
      <NoEdits cluster={cluster}>
        <EmptyState icon={PenLine} title="No change is recorded">
          What you and your team change on a cluster through Headwater is listed here, with its diff and a way
          back.
        </EmptyState>
      </NoEdits>
    );
  const rows = data.filter((record) =>
    [titleOf(record), record.user, ...record.steps.map(({ what }) => what)]
      .join(' ')
      .toLowerCase()
      .includes(filter.trim().toLowerCase()),
  );
  return (
    <>
      <Toolbar>
        <Filter label="Filter the changes" value={filter} onChange={setFilter} />
        <span className="grow" />
        <span className="muted">Shared through the governance topic. A name is what its writer claims.</span>
      </Toolbar>
      {rows.length > 0 ? (
        <ArrayTable
          label="Changes"
          columns={several ? COLUMNS.toSpliced(2, 0, CLUSTER_COLUMN) : COLUMNS}
          rows={rows}
          onOpen={(record) => openDialog((close) => <Details record={record} onClose={close} />)}
        />
      ) : (
        <NoMatch noun="change" onClear={() => setFilter('')} />
      )}
    </>
  );
}
