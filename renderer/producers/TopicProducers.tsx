import { RefreshCw, Send } from 'lucide-react';
import type { Producer, Survey } from '../../shared/contract/producers.ts';
import { formatBytes, formatDuration } from '../../shared/format.ts';
import { formatByteRate, formatRate, formatShare, producerLabel } from '../../shared/wording/producer.ts';
import { useQuery } from '../api/use-query.ts';
import { navigate } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { figureColumn } from '../ui/columns.tsx';
import { EmptyState, Loading, ProblemState } from '../ui/EmptyState.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { Age, Unknown } from '../ui/values.tsx';
import { Attribution } from './Attribution.tsx';
import { APP_COLUMN, OWNER_COLUMN, PRODUCER_COLUMN, producerRoute } from './columns.tsx';
import { useSurvey } from './use-survey.ts';

const MOST_EXPLAINED = 5;

const COLUMNS: ArrayColumn<Producer>[] = [
  PRODUCER_COLUMN,
  { ...APP_COLUMN, width: 'minmax(190px, 2fr)' },
  OWNER_COLUMN,
  figureColumn('recordsPerSecond', 'Records/s', 88, formatRate),
  figureColumn('bytesPerSecond', 'Rate', 88, formatByteRate),
  figureColumn('share', 'Share', 72, formatShare),
  {
    id: 'lastWrite',
    header: 'Last write',
    width: '92px',
    sortBy: ({ lastWrite }) => lastWrite,
    cell: ({ lastWrite }) => (lastWrite ? <Age time={lastWrite} /> : <Unknown />),
  },
  {
    id: 'partitions',
    header: 'Partitions',
    width: '84px',
    numeric: true,
    optional: true,
    cell: ({ partitions }) => (
      <span title={partitions.map(({ partition }) => partition).join(', ')}>{partitions.length}</span>
    ),
  },
  {
    ...figureColumn('bytesPerBatch', 'Batch', 76, (bytes) => formatBytes(Math.round(bytes))),
    optional: true,
  },
  { id: 'codecs', header: 'Codec', width: '68px', optional: true, cell: ({ codecs }) => codecs.join(', ') },
  {
    ...figureColumn('delayMs', 'Delay', 80, formatDuration),
    optional: true,
    hint: 'Known where the topic uses LogAppendTime',
  },
];

export const SurveyAge = ({ survey: { window, surveyedAt } }: { survey: Survey }) => (
  <span className="muted">
    {window && `Over ${formatDuration(Date.parse(window.to) - Date.parse(window.from))}, read `}
    <Age time={surveyedAt} />
  </span>
);

export function TopicProducers({ cluster, topic }: { cluster: string; topic: string }) {
  const survey = useSurvey(cluster, topic);
  const { data, problem } = useQuery('producers.list', { cluster, topic });
  const failure = problem ?? survey.problem;
  const again = (
    <TaskButton small icon={RefreshCw} task={survey.again}>
      Read again
    </TaskButton>
  );
  if (!data)
    return failure ? (
      <ProblemState problem={failure} action={again} />
    ) : (
      <Loading>Reading the latest batches…</Loading>
    );
  const { producers, problems } = data;
  return (
    <Scroll>
      {[...(failure ? [failure] : []), ...problems].map((each) => (
        <ProblemNotice key={each.message} tone="warning" problem={each} />
      ))}
      <Section
        title="Who is writing"
        aside={
          <>
            <SurveyAge survey={data} />
            {again}
          </>
        }
      >
        <Card>
          {producers.length > 0 ? (
            <ArrayTable
              label="Producers"
              columns={COLUMNS}
              rows={producers}
              maxRows={12}
              onOpen={(row) => navigate(producerRoute(row))}
            />
          ) : (
            <EmptyState
              icon={Send}
              title={problems.length > 0 ? 'No producer could be seen' : 'Nobody has written lately'}
            />
          )}
        </Card>
      </Section>
      {producers.slice(0, MOST_EXPLAINED).map((producer) => (
        <Section
          key={producer.producerId}
          title={`${producerLabel(producer.producerId)}: ${producer.app ?? 'application unknown'}`}
          aside={
            <Link to={producerRoute(producer)} className="link text-link">
              Diagnose
            </Link>
          }
        >
          <Card>
            <Attribution producer={producer} />
          </Card>
        </Section>
      ))}
    </Scroll>
  );
}
