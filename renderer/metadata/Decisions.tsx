import { Eraser, History as HistoryIcon, Redo2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { Activity, Change, Decision } from '../../shared/contract/governance.ts';
import { tagOf } from '../../shared/metadata/fields.ts';
import { authorOf } from '../../shared/ids.ts';
import { useQuery } from '../api/use-query.ts';
import { EntityLink } from '../catalog/links.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { onFirstClick } from '../ui/first-click.ts';
import { Switch } from '../ui/inputs.tsx';
import { Age } from '../ui/values.tsx';
import { NoEdits } from './absence.tsx';
import { edit, eraseDecision, undoDecisions } from './edit.ts';
import { DeliveryStatus, Tag } from './labels.tsx';
import { fieldLabel, valueText } from './wording.ts';

function WhatChanged({ field, value, redacted, live }: Decision) {
  const tag = tagOf(field);
  if (redacted) return <em className="muted">{fieldLabel(field)}: erased</em>;
  const [verb, object] =
    tag !== null
      ? [value === true ? 'Added' : 'Removed', <Tag tag={tag} />]
      : value === null
        ? [`${fieldLabel(field)} cleared`, null]
        : field === 'exists'
          ? [value === true ? 'Created' : 'Deleted', null]
          : [
              fieldLabel(field),
              value !== true && (
                <span className="truncate" title={valueText(field, value)}>
                  {valueText(field, value)}
                </span>
              ),
            ];
  return (
    <span className="row decision" data-superseded={!live || undefined}>
      <span className="muted">{verb}</span>
      {object}
    </span>
  );
}

function Actions({ decision, onErase }: { decision: Activity; onErase: () => void }) {
  const { id, entity, field, value, live, redacted } = decision;
  if (redacted) return null;
  return (
    <span className="row tight">
      {live ? (
        <IconButton
          small
          icon={Undo2}
          label="Undo"
          onClick={onFirstClick(() => undoDecisions([id], entity.cluster))}
        />
      ) : (
        <IconButton
          small
          icon={Redo2}
          label="Restore this value"
          onClick={onFirstClick(() => edit([entity], { field, value: value as Change['value'] }))}
        />
      )}
      {value !== null && <IconButton small icon={Eraser} label="Erase…" onClick={onErase} />}
    </span>
  );
}

function EraseDialog({ decision, onClose }: { decision: Activity; onClose: () => void }) {
  const [everywhere, setEverywhere] = useState(false);
  return (
    <Dialog
      danger
      title={`Erase this value from ${decision.entity.name}?`}
      description="For a secret typed by mistake. Each laptop purges it when it next reads the governance topic, and the broker when it next compacts, which can take a week. Change the secret as well. This cannot be undone."
      typeToConfirm="erase"
      submitLabel="Erase"
      onSubmit={async () =>
        (await eraseDecision(decision.entity.cluster, decision.id, everywhere)) && onClose()
      }
      onClose={onClose}
    >
      <WhatChanged {...decision} live />
      <Switch checked={everywhere} onChange={setEverywhere}>
        Also from every other field and entity that has it
      </Switch>
    </Dialog>
  );
}

const ENTITY_COLUMN: ArrayColumn<Activity> = {
  id: 'entity',
  header: 'On',
  width: 'minmax(150px, 2fr)',
  sortBy: ({ entity }) => entity.name,
  cell: ({ entity }) => <EntityLink entity={entity} withIcon />,
};

/** Edits, newest first, each of which can be undone or erased. */
export function Decisions({ decisions, withEntity }: { decisions: Activity[]; withEntity?: boolean }) {
  const [erasing, setErasing] = useState<Activity>();
  const columns: ArrayColumn<Activity>[] = [
    {
      id: 'time',
      header: 'When',
      width: '104px',
      sortBy: ({ time }) => time,
      cell: ({ time }) => (
        <span className="soft">
          <Age time={time} />
        </span>
      ),
    },
    {
      id: 'author',
      header: 'Who',
      hint: 'As the writer claims. Kafka does not vouch for it.',
      width: 'minmax(90px, 1fr)',
      sortBy: authorOf,
      cell: (decision) => <span title={decision.source}>{authorOf(decision)}</span>,
    },
    ...(withEntity ? [ENTITY_COLUMN] : []),
    {
      id: 'change',
      header: 'Change',
      width: 'minmax(200px, 4fr)',
      sortBy: ({ field }) => field,
      cell: (decision) => <WhatChanged {...decision} />,
    },
    {
      id: 'live',
      header: 'Standing',
      optional: true,
      width: '100px',
      cell: ({ live }) => (live ? 'Current' : <span className="muted">Superseded</span>),
    },
    {
      id: 'state',
      header: 'Delivery',
      width: '104px',
      sortBy: ({ state }) => state,
      cell: ({ state }) => <DeliveryStatus state={state} />,
    },
    {
      id: 'actions',
      header: <span className="visually-hidden">Actions</span>,
      width: '68px',
      cell: (decision) => <Actions decision={decision} onErase={() => setErasing(decision)} />,
    },
  ];
  return (
    <>
      <ArrayTable label="Edits" columns={columns} rows={decisions} />
      {erasing && <EraseDialog decision={erasing} onClose={() => setErasing(undefined)} />}
    </>
  );
}

export function History({ entity }: { entity: Entity }) {
  const { data, problem } = useQuery('metadata.history', { cluster: entity.cluster, entity: entity.id });
  if (!data) return <Pending problem={problem} />;
  if (data.length > 0) return <Decisions decisions={data.map((decision) => ({ ...decision, entity }))} />;
  return (
    <NoEdits cluster={entity.cluster}>
      <EmptyState icon={HistoryIcon} title="No edits yet">
        Changes to its owner, tags and description appear here, from every laptop.
      </EmptyState>
    </NoEdits>
  );
}
