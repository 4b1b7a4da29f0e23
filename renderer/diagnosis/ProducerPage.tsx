import { ClipboardCopy, Gauge, RefreshCw, Send } from 'lucide-react';
import { useState } from 'react';
import type { Diagnosis, EffectiveQuota } from '../../shared/contract/diagnosis.ts';
import { formatBytes, formatDuration, formatQuota, plural } from '../../shared/format.ts';
import {
  formatByteRate,
  formatChange,
  formatRate,
  formatShare,
  producerLabel,
} from '../../shared/wording/producer.ts';
import { describeRule } from '../../shared/wording/quota.ts';
import { useQuery } from '../api/use-query.ts';
import { ClusterBadges, ClusterLink } from '../clusters/labels.tsx';
import { Attribution } from '../producers/Attribution.tsx';
import { SurveyAge } from '../producers/TopicProducers.tsx';
import { useSurvey } from '../producers/use-survey.ts';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Page, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { Age, Figure, Unknown } from '../ui/values.tsx';
import './diagnosis.css';
import { SEVERITY_TONES } from './labels.tsx';
import { RateCharts } from './RateCharts.tsx';
import { openQuota, QuotaWatch, Remedy, type QuotaChange } from './remedies.tsx';
import { Identity } from './Identity.tsx';

const PARTITION_COLUMNS = [
  { ...figureColumn('partition', 'Partition', 90, String), width: 'minmax(90px, 1fr)', numeric: false },
  figureColumn('records', 'Records read', 130),
  figureColumn('bytes', 'Bytes', 110, formatBytes),
  figureColumn('share', 'Share', 90, formatShare),
];

function QuotaStat({ quota }: { quota: EffectiveQuota | null }) {
  if (!quota)
    return (
      <Stat label="Effective quota" note="Quotas could not be read.">
        <Unknown />
      </Stat>
    );
  const { key, value, rule, unless } = quota;
  const limit = value === null ? 'no limit' : formatQuota(key, value);
  if (unless.length > 0)
    return (
      <Stat
        label="Effective quota"
        note={`${limit}, unless it is ${unless.length > 1 ? 'under another rule' : unless.map(describeRule).join()}`}
      >
        <Unknown why="Its user or its client id is not known" />
      </Stat>
    );
  return (
    <Stat label="Effective quota" note={rule && `a broker, for ${describeRule(rule)}`}>
      {limit}
    </Stat>
  );
}

function Findings({
  diagnosis,
  quotaChange,
  onQuota,
  again,
}: {
  diagnosis: Diagnosis;
  quotaChange: QuotaChange | undefined;
  onQuota: (change: QuotaChange) => void;
  again: () => Promise<void>;
}) {
  const { writer, survey, quota, metrics } = diagnosis;
  const { findings, partitions, bytes, change, recordsPerBatch, recordsPerSecond } = writer;
  return (
    <>
      <div className="stack">
        {quotaChange && (
          <QuotaWatch change={quotaChange} diagnosis={diagnosis} survey={again} onChange={onQuota} />
        )}
        {findings.map(({ kind, severity, title, text, advice, estimate }) => (
          <Notice
            key={kind}
            tone={SEVERITY_TONES[severity]}
            title={`${title}.`}
            action={
              <span className="row">
                {estimate && <Badge title="Worked out from batches. No broker said so.">estimate</Badge>}
                <Remedy kind={kind} diagnosis={diagnosis} onQuota={onQuota} survey={again} />
              </span>
            }
          >
            {text} {advice}
          </Notice>
        ))}
        {findings.length === 0 && survey.problems.length === 0 && (
          <Notice tone="ok" title="Nothing stands out.">
            No sign of a quota, tiny batches, a hot partition, missing replicas, a hanging transaction, a
            flood or a stop.
          </Notice>
        )}
        {[...survey.problems, ...(metrics?.problem ? [metrics.problem] : [])].map((problem) => (
          <ProblemNotice key={problem.message} tone="warning" problem={problem} />
        ))}
      </div>
      <Stats>
        <Stat
          label="Rate"
          note={
            change === null
              ? recordsPerSecond !== null && `${formatRate(recordsPerSecond)} records a second`
              : `${formatChange(change)} against its usual`
          }
        >
          <Figure value={writer.currentBytesPerSecond} format={formatByteRate} />
        </Stat>
        <QuotaStat quota={quota} />
        {metrics && (
          <Stat label="Throttled" note="a request, by Prometheus">
            <Figure value={metrics.throttleMs} format={formatDuration} />
          </Stat>
        )}
        <Stat
          label="Batch"
          note={recordsPerBatch !== null && plural(Math.round(recordsPerBatch * 10) / 10, 'record')}
        >
          <Figure value={writer.bytesPerBatch} format={(size) => formatBytes(Math.round(size))} />
        </Stat>
      </Stats>
      <RateCharts diagnosis={diagnosis} />
      <Section title="Evidence">
        <Card>
          <Attribution producer={writer} />
        </Card>
      </Section>
      {bytes > 0 && (
        <Section title="Partitions" aside={<SurveyAge survey={survey} />}>
          <Card>
            <ArrayTable
              label="Partitions"
              columns={PARTITION_COLUMNS}
              rows={partitions.map((each) => ({ ...each, share: each.bytes / bytes }))}
              maxRows={8}
            />
          </Card>
        </Section>
      )}
    </>
  );
}

function copySummary({ summary }: Diagnosis): void {
  window.desktop.copyText(summary);
  showToast({ tone: 'ok', title: 'Incident summary copied' });
}

export function ProducerPage({
  cluster,
  topic,
  producerId,
}: {
  cluster: string;
  topic: string;
  producerId: string | null;
}) {
  const survey = useSurvey(cluster, topic);
  const [quotaChange, setQuotaChange] = useState<QuotaChange>();
  const { data: diagnosis, problem } = useQuery('producers.diagnose', { cluster, topic, producerId });
  return (
    <Page
      title={producerLabel(producerId)}
      icon={Send}
      crumbs={
        <>
          <span>
            <ClusterLink name={cluster} />
            <ClusterBadges name={cluster} />
          </span>
          <span>
            <Link to={{ page: 'topic', cluster, name: topic, tab: 'producers' }}>{topic}</Link>
          </span>
        </>
      }
      actions={
        <>
          {diagnosis && (
            <span className="muted">
              <Age time={diagnosis.survey.surveyedAt} />
            </span>
          )}
          <TaskButton
            variant="ghost"
            icon={RefreshCw}
            aria-label="Read again"
            title="Read again"
            task={survey.again}
          />
          <Button
            icon={Gauge}
            disabled={!diagnosis}
            onClick={() => diagnosis && openQuota(diagnosis, setQuotaChange)}
          >
            Set a quota…
          </Button>
          <Button
            variant="primary"
            icon={ClipboardCopy}
            disabled={!diagnosis}
            onClick={() => diagnosis && copySummary(diagnosis)}
          >
            Copy incident summary
          </Button>
        </>
      }
    >
      {survey.problem && <ProblemNotice banner tone="warning" problem={survey.problem} />}
      {diagnosis ? (
        <div className="split">
          <Scroll>
            <Findings
              diagnosis={diagnosis}
              quotaChange={quotaChange}
              onQuota={setQuotaChange}
              again={survey.again}
            />
          </Scroll>
          <Identity diagnosis={diagnosis} />
        </div>
      ) : diagnosis === null ? (
        <EmptyState icon={Send} title="This producer is no longer among the topic’s writers">
          A producer gets a new id when it restarts. The topic’s Producers tab lists those of now.
        </EmptyState>
      ) : (
        <Pending problem={problem} />
      )}
    </Page>
  );
}
