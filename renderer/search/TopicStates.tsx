import type { SearchedTopic } from '../../shared/contract/messages.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { TopicLink } from '../catalog/links.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status, type Tone } from '../ui/Badge.tsx';
import { Unknown } from '../ui/values.tsx';

const ORDER: SearchedTopic['state'][] = ['failed', 'partial', 'reading', 'waiting', 'done'];

function describe({ state, problem }: SearchedTopic, running: boolean): [Tone, string] {
  if (state === 'done') return ['ok', 'Searched'];
  if (state === 'partial') return ['warning', 'Partly searched'];
  if (state === 'failed') return ['danger', problem?.code === 'denied' ? 'Denied' : 'Not read'];
  if (state === 'reading') return running ? ['accent', 'Reading'] : ['warning', 'Cut short'];
  return ['neutral', running ? 'Waiting' : 'Not reached'];
}

const remarksOn = ({ problem, masked, undecoded }: SearchedTopic) =>
  [
    problem && `${problem.message} ${problem.remedy}`,
    masked.length > 0 && `Masked, and so not searched: ${masked.join(', ')}.`,
    undecoded > 0 && `${plural(undecoded, 'record')} could not be decoded.`,
  ]
    .filter(Boolean)
    .join(' ');

export function TopicStates({
  cluster,
  topics,
  running,
}: {
  cluster: string;
  topics: SearchedTopic[];
  running: boolean;
}) {
  const columns: ArrayColumn<SearchedTopic>[] = [
    {
      id: 'topic',
      header: 'Topic',
      width: 'minmax(200px, 1fr)',
      sortBy: ({ topic }) => topic,
      cell: ({ topic }) => <TopicLink cluster={cluster} name={topic} />,
    },
    {
      id: 'state',
      header: 'State',
      width: '140px',
      sortBy: ({ state }) => ORDER.indexOf(state),
      cell(row) {
        const [tone, label] = describe(row, running);
        return <Status tone={tone}>{label}</Status>;
      },
    },
    {
      id: 'matched',
      header: 'Matches',
      width: '100px',
      numeric: true,
      sortBy: ({ matched }) => matched,
      cell: ({ state, matched }) =>
        state === 'done' ? (
          formatCount(matched)
        ) : matched > 0 ? (
          `at least ${formatCount(matched)}`
        ) : (
          <Unknown />
        ),
    },
    {
      id: 'remarks',
      header: 'Remarks',
      width: 'minmax(200px, 2.5fr)',
      cell: (row) => <span className="soft">{remarksOn(row)}</span>,
    },
  ];
  return (
    <ArrayTable
      label="Searched topics"
      columns={columns}
      rows={topics.toSorted((a, b) => b.matched - a.matched)}
      initialSort={{ by: 'state', descending: false }}
    />
  );
}
