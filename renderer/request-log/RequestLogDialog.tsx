import { useEffect, useState } from 'react';
import { REQUEST_LOG_SECONDS, type RequestLogPlan } from '../../shared/contract/request-log.ts';
import { formatDuration, plural } from '../../shared/format.ts';
import type { Problem, Reply } from '../../shared/problem.ts';
import { costOfLogging, LOGGING_LEVEL, NEVER_EXPIRES, WHERE_THE_LOG_IS } from '../../shared/request-log.ts';
import { FullModeNotice } from '../act/FullModeNotice.tsx';
import { Progress } from '../act/Progress.tsx';
import { TargetCluster } from '../act/TargetCluster.tsx';
import { api } from '../api/client.ts';
import { useMode } from '../clusters/store.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Card, Properties, Property } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';

const durationOf = (seconds: number) => formatDuration(seconds * 1000);
const DURATIONS = [10, REQUEST_LOG_SECONDS.usual, 120, REQUEST_LOG_SECONDS.most].map((seconds) => ({
  value: String(seconds),
  label: durationOf(seconds),
}));

const COLUMNS: ArrayColumn<RequestLogPlan['brokers'][number]>[] = [
  figureColumn('broker', 'Leader', 76, String),
  textColumn('address', 'Address', 'minmax(140px, 1fr)'),
  {
    id: 'level',
    header: 'Request logger',
    width: '210px',
    cell: ({ level, logsAlready }) =>
      logsAlready ? (
        <span className="muted">{level} already; left as it is</span>
      ) : (
        <span className="mono">{`${level} → ${LOGGING_LEVEL} → ${level}`}</span>
      ),
  },
];

export function RequestLogDialog({
  cluster,
  topic,
  onClose,
}: {
  cluster: string;
  topic: string;
  onClose: () => void;
}) {
  const mode = useMode(cluster);
  const [seconds, setSeconds] = useState<number>(REQUEST_LOG_SECONDS.usual);
  const [planned, setPlanned] = useState<Reply<RequestLogPlan>>();
  const [failure, setFailure] = useState<Problem | null>(null);
  // Asked once, so that what is confirmed is what was read.
  useEffect(() => void api.call('requestLog.plan', { cluster, topic }).then(setPlanned), [cluster, topic]);
  const plan = planned?.ok ? planned.value : null;
  const brokers = plan?.brokers.flatMap(({ broker, logsAlready }) => (logsAlready ? [] : broker)) ?? [];

  async function start(): Promise<void> {
    const reply = await api.call('requestLog.start', { cluster, topic, seconds, brokers });
    if (reply.ok) onClose();
    else setFailure(reply.problem);
  }

  return (
    <Dialog
      title={`Log requests to see who writes to ${topic}`}
      description={<TargetCluster name={cluster} />}
      submitLabel={`Turn on for ${durationOf(seconds)}`}
      canSubmit={mode === 'full' && brokers.length > 0}
      onSubmit={start}
      onClose={onClose}
    >
      <FullModeNotice cluster={cluster}>
        You can see the plan. To carry it out, change its mode to full.
      </FullModeNotice>
      {!planned && <Progress fraction={null}>Reading the leaders’ log levels</Progress>}
      {planned?.ok === false && <ProblemNotice problem={planned.problem} />}
      {plan && (
        <>
          <Card>
            <ArrayTable
              label="The brokers that lead the topic"
              columns={COLUMNS}
              rows={plan.brokers}
              maxRows={6}
            />
          </Card>
          {plan.leaderless > 0 && (
            <Notice title={`Not covered: ${plural(plan.leaderless, 'partition')} with no leader.`} />
          )}
          <Properties>
            {brokers.length > 0 && (
              <Property label="For">
                <span className="row">
                  <Segmented
                    label="For how long"
                    value={String(seconds)}
                    options={DURATIONS}
                    onChange={(value) => setSeconds(Number(value))}
                  />
                </span>
              </Property>
            )}
            <Property label="Shows">
              The principal, client id and host of each producer that writes meanwhile. No keys or values.
            </Property>
            <Property label="Then">You fetch the log and ingest it. {WHERE_THE_LOG_IS}</Property>
          </Properties>
          {brokers.length > 0 ? (
            <Notice tone="warning" title={NEVER_EXPIRES}>
              {costOfLogging(seconds)}
            </Notice>
          ) : (
            <Notice tone="ok" title="Nothing needs to change." />
          )}
        </>
      )}
      {failure && <ProblemNotice problem={failure} />}
    </Dialog>
  );
}
