import { RotateCcw, Trash2 } from 'lucide-react';
import type { DeadLetter, Destination } from '../../shared/contract/destinations.ts';
import { plural } from '../../shared/format.ts';
import { parseId } from '../../shared/ids.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { routeOf } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { actionsColumn, figureColumn } from '../ui/columns.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Age, None } from '../ui/values.tsx';
import { confirmLoss } from './confirm.tsx';

const entityOf = ({ subject }: DeadLetter) => (subject && parseId(subject)?.name) ?? null;
const eventOf = ({ field, type }: DeadLetter) => field ?? type ?? 'current state';

const replay = ({ cluster, name }: Destination, letters: string[] | 'all') =>
  act('deadLetters.replay', { cluster, destination: name, letters });

/** By id, so that a letter which arrives while the question is open is not lost unseen. */
const discard = ({ cluster, name }: Destination, letters: string[]) =>
  confirmLoss(
    {
      title: `Discard ${plural(letters.length, 'dead letter')}?`,
      description: `${name} will never get ${letters.length === 1 ? 'this event' : 'these events'}. The catalog does not change.`,
      submitLabel: 'Discard',
    },
    () => act('deadLetters.discard', { cluster, destination: name, letters }),
  );

const columnsOf = (destination: Destination): ArrayColumn<DeadLetter>[] => [
  {
    id: 'entity',
    header: 'Entity',
    width: 'minmax(140px, 1.2fr)',
    sortBy: entityOf,
    cell({ subject: id }) {
      const entity = id && parseId(id);
      if (!entity) return <None />;
      return <Link to={routeOf({ ...entity, id, cluster: destination.cluster })}>{entity.name}</Link>;
    },
  },
  {
    id: 'event',
    header: 'Event',
    width: 'minmax(110px, 1fr)',
    sortBy: eventOf,
    cell: (letter) => <span title={eventOf(letter)}>{eventOf(letter)}</span>,
  },
  {
    id: 'reason',
    header: 'Reason',
    width: 'minmax(200px, 2.6fr)',
    sortBy: ({ reason }) => reason.message,
    cell: ({ reason }) => <span title={`${reason.message} ${reason.remedy}`}>{reason.message}</span>,
  },
  figureColumn('attempts', 'Attempts', 96),
  {
    id: 'failedAt',
    header: 'Failed',
    width: '120px',
    sortBy: ({ failedAt }) => failedAt,
    cell: ({ failedAt, replayAskedAt }) =>
      replayAskedAt ? <Badge tone="accent">Replay asked</Badge> : <Age time={failedAt} />,
  },
  actionsColumn(76, (letter) => {
    const what = [eventOf(letter), entityOf(letter)].filter(Boolean).join(' of ');
    return (
      <>
        <IconButton
          small
          icon={RotateCcw}
          label={`Replay ${what}`}
          onClick={() => void replay(destination, [letter.id])}
        />
        <IconButton
          small
          icon={Trash2}
          label={`Discard ${what}`}
          onClick={() => discard(destination, [letter.id])}
        />
      </>
    );
  }),
];

export function DeadLetters({ destination }: { destination: Destination }) {
  const { cluster, name } = destination;
  const { data: letters, problem } = useQuery('deadLetters.list', { cluster, destination: name });
  if (letters?.length === 0) return null;
  const title = `Dead letters of ${name}`;
  const actions = letters && (
    <>
      <TaskButton small icon={RotateCcw} task={() => replay(destination, 'all')}>
        Replay all
      </TaskButton>
      <Button
        small
        onClick={() =>
          discard(
            destination,
            letters.map(({ id }) => id),
          )
        }
      >
        Discard all…
      </Button>
    </>
  );
  return (
    <Section title={title} aside={actions}>
      <Card>
        {letters ? (
          <ArrayTable label={title} columns={columnsOf(destination)} rows={letters} maxRows={8} />
        ) : (
          <Pending problem={problem} />
        )}
      </Card>
    </Section>
  );
}
