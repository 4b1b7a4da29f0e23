import { BookOpenCheck, CircleCheck } from 'lucide-react';
import type { SetAside, WorkspaceStatus } from '../../shared/contract/governance.ts';
import { formatCount } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { EntityLink } from '../catalog/links.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { Conflict } from '../metadata/Conflict.tsx';
import { Decisions } from '../metadata/Decisions.tsx';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Scroll } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Age } from '../ui/values.tsx';

const MAX_ROWS = 2000;
const MAX_CONFLICTS = 100;

const Cut = ({ shown, limit }: { shown: number; limit: number }) =>
  shown >= limit && <p className="footnote">Only the first {formatCount(shown)} are shown.</p>;

export function ActivityTab({ cluster, unpublished = false }: { cluster: string; unpublished?: boolean }) {
  const { data, problem } = useQuery('governance.activity', { cluster, unpublished, limit: MAX_ROWS });
  if (!data) return <Pending problem={problem} />;
  if (data.length > 0) {
    return (
      <>
        <Decisions decisions={data} withEntity />
        <Cut shown={data.length} limit={MAX_ROWS} />
      </>
    );
  }
  return unpublished ? (
    <EmptyState icon={CircleCheck} title="Nothing is waiting">
      An edit stays here from when it is saved until the broker has acknowledged it.
    </EmptyState>
  ) : (
    <NoEdits cluster={cluster}>
      <EmptyState
        icon={BookOpenCheck}
        title="No edits yet"
        action={<Button onClick={() => navigate({ page: 'topics' })}>Go to topics</Button>}
      >
        Give a topic an owner or a tag. Edits reach the rest of the team through the governance topic.
      </EmptyState>
    </NoEdits>
  );
}

export function ConflictsTab({ cluster }: { cluster: string }) {
  const { data, problem } = useQuery('governance.conflicts', { cluster, limit: MAX_CONFLICTS });
  if (!data) return <Pending problem={problem} />;
  if (data.length === 0) {
    return (
      <NoEdits cluster={cluster}>
        <EmptyState icon={CircleCheck} title="No conflicts">
          When two people change a field without seeing each other’s edit, both values wait here for someone
          to pick.
        </EmptyState>
      </NoEdits>
    );
  }
  return (
    <>
      <Scroll>
        <div className="conflicts">
          {data.map(({ entity, ...state }) => (
            <Conflict
              key={`${entity.id} ${state.field}`}
              entity={entity}
              state={state}
              subject={<EntityLink entity={entity} withIcon />}
            />
          ))}
        </div>
      </Scroll>
      <Cut shown={data.length} limit={MAX_CONFLICTS} />
    </>
  );
}

export function SetAsideTab({ workspace, cluster }: { workspace: WorkspaceStatus; cluster: string }) {
  const { data, problem } = useQuery('governance.setAside', { cluster, limit: MAX_ROWS });
  if (!data) return <Pending problem={problem} />;
  if (data.length === 0) {
    return (
      <NoEdits cluster={cluster}>
        <EmptyState icon={CircleCheck} title="No bad records">
          A record that is not a valid event is listed here with the reason, and blocks nothing.
        </EmptyState>
      </NoEdits>
    );
  }
  const columns: ArrayColumn<SetAside>[] = [
    { id: 'time', header: 'When', width: '104px', cell: ({ time }) => <Age time={time} /> },
    figureColumn('partition', 'Partition', 84, String),
    {
      id: 'offset',
      header: 'Offset',
      width: '100px',
      numeric: true,
      cell: ({ partition, offset }) => (
        <Link
          to={{
            page: 'topic',
            cluster: workspace.cluster,
            name: workspace.topic,
            tab: 'messages',
            startAt: { partition, offset },
          }}
          title="Read the record"
        >
          {offset}
        </Link>
      ),
    },
    textColumn('reason', 'Why it was set aside', 'minmax(240px, 1fr)'),
  ];
  return (
    <>
      <ArrayTable label="Records set aside" columns={columns} rows={data} />
      <Cut shown={data.length} limit={MAX_ROWS} />
    </>
  );
}
