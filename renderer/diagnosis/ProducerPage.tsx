import { ClipboardCopy, RefreshCw, Send } from 'lucide-react';
import type { Diagnosis, EffectiveQuota } from '../../shared/contract/diagnosis.ts';
import { formatBytes, formatCount, formatDuration, formatQuota } from '../../shared/format.ts';
import {
  formatByteRate,
  formatChange,
  formatRate,
  formatShare,
  producerLabel,
} from '../../shared/producer-wording.ts';
import { describeRule } from '../../shared/quota-wording.ts';
import { useQuery } from '../api/use-query.ts';
import { ContactProperties } from '../apps/labels.tsx';
import { PrincipalLink } from '../catalog/links.tsx';
import { ClusterBadges, ClusterLink } from '../clusters/labels.tsx';
import { Attribution } from '../producers/Attribution.tsx';
import { AppOf, OwnerOf } from '../producers/columns.tsx';
import { SurveyAge } from '../producers/TopicProducers.tsx';
import { useSurvey } from '../producers/use-survey.ts';
import { ArrayTable } from '../ui/ArrayTable.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Button, CopyButton } from '../ui/Button.tsx';
import { figureColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Card, Page, Properties, Property, Scroll, Section, Stat, Stats } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { Age, Figure, None, Unknown } from '../ui/values.tsx';
import './diagnosis.css';
import { SEVERITY_TONES } from './labels.tsx';
import { RateCharts } from './RateCharts.tsx';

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

function Identity({ diagnosis: { writer, contact } }: { diagnosis: Diagnosis }) {
  const { cluster, app, owner, environment, clientId, principal, transactionalId, producerId } = writer;
  return (
    <aside className="side-panel identity" aria-label="Who it is">
      <Section title="Who it is">
        <Properties>
          <Property label="Application">
            <AppOf producer={writer} />
          </Property>
          <Property label="Environment">{environment ?? (app === null ? <Unknown /> : <None />)}</Property>
          <Property label="Owner">
            <OwnerOf producer={writer} />
          </Property>
          {owner !== null && <ContactProperties cluster={cluster} name={owner} contact={contact} />}
        </Properties>
      </Section>
      <Section title="How Kafka knows it">
        <Properties>
          <Property label="Client id">
            {clientId === null ? (
              <Unknown />
            ) : (
              <>
                {clientId}
                <CopyButton text={clientId} label="Copy the client id" />
              </>
            )}
          </Property>
          <Property label="Principal">
            {principal === null ? <Unknown /> : <PrincipalLink cluster={cluster} name={principal} />}
          </Property>
          <Property label="Producer id">{producerId ?? 'none: all such writers count as one'}</Property>
          {writer.transactional && <Property label="Transactions">{transactionalId ?? <Unknown />}</Property>}
          <Property label="Codec">{writer.codecs.join(', ') || <Unknown />}</Property>
          <Property label="Share">
            <Figure value={writer.share} format={(share) => `${formatShare(share)} of the topic’s bytes`} />
          </Property>
          <Property label="Delay">
            {writer.delayMs === null ? (
              <Unknown why="It needs LogAppendTime on the topic" />
            ) : (
              formatDuration(writer.delayMs)
            )}
          </Property>
          <Property label="Last write">
            {writer.lastWrite ? <Age time={writer.lastWrite} /> : <Unknown />}
          </Property>
        </Properties>
      </Section>
    </aside>
  );
}

function Findings({ diagnosis }: { diagnosis: Diagnosis }) {
  const { writer, survey, quota, metrics } = diagnosis;
  const { findings, partitions, bytes, change, recordsPerBatch, recordsPerSecond } = writer;
  return (
    <>
      <div className="stack">
        {findings.map(({ kind, severity, title, text, advice, estimate }) => (
          <Notice
            key={kind}
            tone={SEVERITY_TONES[severity]}
            title={`${title}.`}
            action={estimate && <Badge title="Worked out from batches. No broker said so.">estimate</Badge>}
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
          note={recordsPerBatch !== null && `${formatCount(Math.round(recordsPerBatch * 10) / 10)} records`}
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
            <Findings diagnosis={diagnosis} />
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
