import { CircleCheck, Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { UnusedTopic } from '../../shared/contract/housekeeping.ts';
import type { Output } from '../../shared/contract/index.ts';
import { formatBytes, plural } from '../../shared/format.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { deleteTopic } from '../changes/topic-dialogs.tsx';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { actionsColumn, figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { None } from '../ui/values.tsx';
import { ownerColumn } from './owner-column.tsx';

const SPANS = ['1', '7', '30', '90'].map((value) => ({ value, label: plural(Number(value), 'day') }));

export function UnusedTopics({ cluster }: { cluster: string }) {
  const [days, setDays] = useState('7');
  const [deletions, setDeletions] = useState(0);
  const [latest, setLatest] = useState<{ days: string; reply: Reply<Output<'topics.unused'>> }>();
  // Not a live query: it has the brokers search every partition, which is too much for each refresh.
  useEffect(() => {
    let wanted = true;
    void api
      .call('topics.unused', { cluster, days: Number(days) })
      .then((reply) => wanted && setLatest({ days, reply }));
    return () => void (wanted = false);
  }, [cluster, days, deletions]);
  const reply = latest?.days === days ? latest.reply : undefined;
  const { topics, problems = [] } = reply?.ok ? reply.value : {};
  const columns: ArrayColumn<UnusedTopic>[] = [
    textColumn('name', 'Topic', 'minmax(170px, 1.6fr)'),
    {
      ...textColumn('state', 'State', '76px'),
      cell: ({ state }) => <Badge tone={state === 'idle' ? 'warning' : 'neutral'}>{state}</Badge>,
    },
    figureColumn('sizeBytes', 'Size', 84, formatBytes),
    ownerColumn(cluster),
    {
      id: 'declaredBy',
      header: 'Declared by',
      width: 'minmax(130px, 1.2fr)',
      cell: ({ declaredBy }) => declaredBy.join(', ') || <None />,
    },
    {
      ...textColumn('evidence', 'Evidence', 'minmax(240px, 3fr)'),
      cell: ({ evidence }) => (
        <span className="soft" title={evidence}>
          {evidence}
        </span>
      ),
    },
    actionsColumn(40, ({ name }) => (
      <IconButton
        small
        icon={Trash2}
        label={`Delete ${name}`}
        onClick={() => deleteTopic(cluster, name, () => setDeletions(deletions + 1))}
      />
    )),
  ];
  return (
    <>
      <Toolbar>
        <span className="muted">Not read for</span>
        <Segmented label="Not read for" options={SPANS} value={days} onChange={setDays} />
      </Toolbar>
      {problems.map((problem) => (
        <ProblemNotice key={problem.message} banner tone="warning" problem={problem} />
      ))}
      {!topics ? (
        <Pending problem={reply?.ok === false ? reply.problem : null} />
      ) : topics.length > 0 ? (
        <ArrayTable
          label="Unused topics"
          columns={columns}
          rows={topics}
          onOpen={({ name }) => navigate({ page: 'topic', cluster, name })}
        />
      ) : (
        <EmptyState icon={CircleCheck} title="No topic looks unused" />
      )}
      <p className="footnote">
        Idle is neither written nor read. A reader with no group, or in one that this login may not see, shows
        only in a broker log.
      </p>
    </>
  );
}
