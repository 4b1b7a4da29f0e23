import { FileUp, Layers, Radio } from 'lucide-react';
import { useState } from 'react';
import { LOG_KINDS, type LogRead } from '../../shared/contract/audit.ts';
import { describeKinds } from '../../shared/wording/ingest.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { useRun } from '../api/use-run.ts';
import { useClusters } from '../clusters/store.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Select } from '../ui/inputs.tsx';
import { Card, Scroll, Section } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { TextEntry } from '../ui/TextEntry.tsx';
import { Age } from '../ui/values.tsx';
import { Ingested } from './Ingested.tsx';
import { IngestStatus } from './IngestStatus.tsx';

export const isLog = (source: string) => LOG_KINDS.some((kind) => source.startsWith(kind));

const COLUMNS: ArrayColumn<LogRead>[] = [
  textColumn('name', 'Log', 'minmax(180px, 2fr)'),
  { id: 'kinds', header: 'Kind', width: 'minmax(130px, 1fr)', cell: ({ kinds }) => describeKinds(kinds) },
  figureColumn('events', 'Events', 100),
  figureColumn('skipped', 'Skipped', 90),
  { ...textColumn('readAt', 'Read', '110px'), cell: ({ readAt }) => <Age time={readAt} /> },
];

const TOPIC_WAYS = {
  Read: 'It is read once, up to its present end. A second reading takes only what is new.',
  Follow: 'It is read from its start, and then as it grows.',
};
type TopicWay = keyof typeof TOPIC_WAYS;

interface TopicDialogProps {
  cluster: string;
  way: TopicWay;
  /** Tells whether the dialog is done with. */
  onChoose: (chosen: { topic: string; from: string }) => Promise<boolean>;
  onClose: () => void;
}

function TopicDialog({ cluster, way, onChoose, onClose }: TopicDialogProps) {
  const clusters = useClusters((state) => state.clusters) ?? [];
  const [topic, setTopic] = useState('');
  const [from, setFrom] = useState(cluster);
  return (
    <Dialog
      title={`${way} a log topic`}
      description={`A topic that holds log lines or Ranger audit events about ${cluster}. ${TOPIC_WAYS[way]}`}
      submitLabel={way}
      canSubmit={topic.trim() !== ''}
      onSubmit={async () => (await onChoose({ topic: topic.trim(), from })) && onClose()}
      onClose={onClose}
    >
      <TextEntry label="Topic" autoFocus value={topic} onChange={setTopic} />
      {clusters.length > 1 && (
        <Select
          label="The cluster that holds it"
          value={from}
          onChange={setFrom}
          options={clusters.map(({ name }) => ({ value: name, label: `On ${name}` }))}
        />
      )}
    </Dialog>
  );
}

export function LogsTab({ cluster }: { cluster: string }) {
  const { reads = [], followed = [] } = useQuery('logs.list', { cluster }).data ?? {};
  const run = useRun<'ingest.file' | 'ingest.topic'>();
  const [timeZone, setTimeZone] = useState('');
  const [service, setService] = useState('');
  const [topicWay, setTopicWay] = useState<TopicWay>();
  const options = { cluster, timeZone: timeZone.trim() || null, service: service.trim() || null };

  async function ingest(): Promise<void> {
    const chosen = await window.desktop.chooseFile();
    if (chosen) await run.start('ingest.file', { ...options, file: chosen.ticket });
  }

  const takeTopic: TopicDialogProps['onChoose'] = async (chosen) => {
    if (topicWay === 'Follow') return act('logs.follow', { ...options, ...chosen });
    void run.start('ingest.topic', { ...options, ...chosen });
    return true;
  };

  return (
    <Scroll>
      <Section title={`Ingest a log about ${cluster}`}>
        <Card>
          <div className="card-body stack">
            <p className="soft">
              A broker’s request log ties each producer to its client id and principal. Its authorizer log, or
              Ranger’s audit, shows who reads and writes what. The kind is detected, gzip is fine, and nothing
              counts twice.
            </p>
            <div className="field-pairs">
              <TextEntry
                label="The brokers’ time zone"
                hint="For times that name none."
                placeholder={Intl.DateTimeFormat().resolvedOptions().timeZone}
                value={timeZone}
                onChange={setTimeZone}
              />
              <TextEntry
                label="Ranger service"
                hint="Only where one audit holds several."
                value={service}
                onChange={setService}
              />
            </div>
            <div className="row">
              <Button variant="primary" icon={FileUp} disabled={run.running} onClick={() => void ingest()}>
                Choose a file…
              </Button>
              <Button icon={Layers} disabled={run.running} onClick={() => setTopicWay('Read')}>
                Read a topic…
              </Button>
              <Button icon={Radio} onClick={() => setTopicWay('Follow')}>
                Follow a topic…
              </Button>
            </div>
            <IngestStatus run={run} />
          </div>
        </Card>
      </Section>
      {followed.length > 0 && (
        <Section title="Followed topics">
          <Card>
            <ul className="card-list" aria-label="Followed topics">
              {followed.map(({ topic, from, checkedAt, problem }) => (
                <li key={topic}>
                  <div className="grow">
                    <strong>{topic}</strong> <span className="muted">on {from}</span>
                    {problem && (
                      <p className="soft">
                        {problem.message} {problem.remedy}
                      </p>
                    )}
                  </div>
                  <Status tone={problem ? 'danger' : checkedAt ? 'ok' : 'neutral'}>
                    {problem ? 'failed' : checkedAt ? <Age time={checkedAt} /> : 'not read yet'}
                  </Status>
                  <TaskButton small variant="ghost" task={() => act('logs.unfollow', { cluster, topic })}>
                    Stop following
                  </TaskButton>
                </li>
              ))}
            </ul>
          </Card>
        </Section>
      )}
      {reads.length > 0 && (
        <Section title="Logs read">
          <Card>
            <ArrayTable label="Logs read" columns={COLUMNS} rows={reads} maxRows={10} />
          </Card>
        </Section>
      )}
      <Ingested cluster={cluster} keep={isLog} />
      {topicWay && (
        <TopicDialog
          cluster={cluster}
          way={topicWay}
          onChoose={takeTopic}
          onClose={() => setTopicWay(undefined)}
        />
      )}
    </Scroll>
  );
}
